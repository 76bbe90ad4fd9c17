// The queue: every ticket of every running job, kept in the store in the order in which it is to be
// worked on. The ledger writes it in the same batch as the job, so a backlog costs no memory and
// there is nothing to rebuild after a crash.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proto/job.pb.h"
#include "store/store.h"

namespace tripod::jobs {

// By queue_key().
inline constexpr store::Table<pb::Queued> kQueue{'q'};
// One record, under the empty key.
inline constexpr store::Table<pb::QueueDepths> kQueueDepths{'Q'};

// A lane is a kind of work with slots of its own, so that no kind can starve another.
inline constexpr std::string_view kExtractLane = "extract";
inline constexpr std::string_view kUnpackLane = "unpack";
inline constexpr std::string_view kRankLane = "rank";
inline constexpr std::string_view kReportLane = "report";

// Each backend has a lane, which all the agents share.
std::string model_lane(std::string_view url);
// Empty unless it is a model's lane.
std::string_view backend_of(std::string_view lane);

// The program that does a kind of task.
std::string_view worker_for(pb::Ticket::Kind kind);

// A number that rises with the label, and then with the score.
std::uint32_t suspicion_of(const pb::Verdict& verdict);

std::vector<pb::Queued> queue_entries(const pb::Job& job);

std::string lane_prefix(std::string_view lane);

// Within a lane: what was submitted by hand, then for a model the most suspicious, then the oldest.
std::string queue_key(const pb::Queued& entry);

pb::TaskResult failed_result(std::string_view why);

// Stores the difference between a job's entries before and after a step, and leaves only that
// difference in the two lists.
Result<> requeue(store::Batch& batch, std::vector<pb::Queued>& before,
                 std::vector<pb::Queued>& after);

}  // namespace tripod::jobs
