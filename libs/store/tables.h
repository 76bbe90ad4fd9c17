// Every table of the store. A change that older programs would misread raises kFormat.
#pragma once

#include "proto/control.pb.h"
#include "proto/job.pb.h"
#include "store/store.h"

namespace tripod::store {

// By job id, which starts with the sample's hash.
inline constexpr Table<pb::Job> kJobs{'j'};
// By state_prefix() and job id.
inline constexpr Table<pb::JobStatus> kJobsByState{'x'};
// One record, under the empty key.
inline constexpr Table<pb::Totals> kTotals{'t'};
// By numbered(the feed's job id, the member's place in it).
inline constexpr Table<pb::FeedMember> kMembers{'m'};

// By the sample's hash.
inline constexpr Table<pb::Stages> kStages{'v'};
inline constexpr Table<pb::Bundle> kBundles{'b'};
inline constexpr Table<pb::Ranking> kRankings{'k'};
inline constexpr Table<pb::Listing> kListings{'l'};
// By numbered(the sample's hash, the revision). Stored without sightings.
inline constexpr Table<pb::Report> kReports{'r'};
// By the sample's hash, the time, and a hash of the sighting.
inline constexpr Table<pb::Sighting> kSightings{'s'};

// By id.
inline constexpr Table<pb::Allowance> kAllowances{'a'};

inline std::string state_prefix(pb::Job::State state) {
  return fmt::format("{}/", static_cast<int>(state));
}

// Keys that sort as their numbers do.
inline std::string numbered(std::string_view owner, std::uint64_t number) {
  return fmt::format("{}/{:010}", owner, number);
}

}  // namespace tripod::store
