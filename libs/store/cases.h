// A sample's case record: an analyst's notes, tags, tasks and verdict. It is kept as a log of
// events, apart from every report, so that re-analysis cannot touch it and two stores can merge it.
#pragma once

#include "proto/search.pb.h"
#include "store/store.h"

namespace tripod::store {

// By the sample's hash.
inline constexpr Table<pb::CaseLog> kCases{'4'};

// The id of the note or task that `event` adds.
std::string event_id(const pb::CaseEvent& event);

// The union of two logs, whichever comes first. The text of what either has removed is dropped.
pb::CaseLog merge_logs(const pb::CaseLog& one, const pb::CaseLog& other);

// Where events disagree, the latest holds.
pb::CaseRecord replay(const pb::CaseLog& log);

// Gives a stored report its case record, if there is one, and lets the analyst's verdict rule.
void attach_case(const pb::CaseLog& log, pb::Report& report);

}  // namespace tripod::store
