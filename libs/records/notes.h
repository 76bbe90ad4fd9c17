// Changing a sample's case record.
#pragma once

#include "proto/search.pb.h"
#include "store/reports.h"

namespace tripod::records {

// Durable on return. With no events it only reads.
Result<pb::CaseRecord> edit_case(store::Store& store, const pb::CaseRequest& request);

// Whether an event is within the limits, and of a kind that we know.
Result<> check_event(const pb::CaseEvent& event);

// Adds `events` to the sample's log, and returns whether that changed it. The caller must then
// make_current() the sample's report, if it has one.
Result<bool> add_events(store::Batch& batch, const std::string& sha256, const pb::CaseLog& events);

// Whether anybody has written anything that still stands.
Result<bool> has_case(const store::Store& store, const std::string& sha256);

}  // namespace tripod::records
