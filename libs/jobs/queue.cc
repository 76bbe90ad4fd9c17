#include "jobs/queue.h"

#include <algorithm>

#include "base/text.h"
#include "jobs/tasks.h"
#include "jobs/versions.h"

namespace tripod::jobs {
namespace {

using pb::Ticket;

constexpr std::string_view kModelLane = "model:";
constexpr std::uint32_t kScores = 1'000'000;
constexpr std::uint32_t kMostSuspicious = 10 * kScores - 1;

std::string lane_of(const pb::Job& job, Ticket::Kind kind) {
  if (asks_model(kind)) return model_lane(job.model().url());
  return std::string(kind == Ticket::extract  ? kExtractLane
                     : kind == Ticket::unpack ? kUnpackLane
                     : kind == Ticket::rank   ? kRankLane
                                              : kReportLane);
}

}  // namespace

std::string model_lane(std::string_view url) { return fmt::format("{}{}", kModelLane, url); }

std::string_view backend_of(std::string_view lane) {
  return lane.starts_with(kModelLane) ? lane.substr(kModelLane.size()) : std::string_view();
}

std::string_view worker_for(Ticket::Kind kind) {
  switch (kind) {
    case Ticket::extract:
    case Ticket::unpack:
      return kExtractor;
    case Ticket::rank:
      return kRanker;
    case Ticket::manifest:
    case Ticket::explore:
    case Ticket::gauntlet:
      return kExplorer;
    case Ticket::review:
      return kReviewer;
    default:
      return kSummarizer;
  }
}

std::uint32_t suspicion_of(const pb::Verdict& verdict) {
  return verdict.label() * kScores + std::min(verdict.score(), kScores - 1);
}

std::vector<pb::Queued> queue_entries(const pb::Job& job) {
  std::vector<pb::Queued> entries;
  for (const Ticket& ticket : job.tickets()) {
    pb::Queued& entry = entries.emplace_back();
    entry.set_lane(lane_of(job, ticket.kind()));
    entry.set_job(job.id());
    *entry.mutable_ticket() = ticket;
    entry.set_bulk(job.bulk());
    if (asks_model(ticket.kind())) entry.set_suspicion(job.suspicion());
    entry.set_since(job.queued());
  }
  return entries;
}

// No URL holds a space.
std::string lane_prefix(std::string_view lane) { return fmt::format("{} ", lane); }

std::string queue_key(const pb::Queued& entry) {
  return fmt::format("{}{:d}/{:07}/{}/{}/{:010}", lane_prefix(entry.lane()), entry.bulk(),
                     kMostSuspicious - entry.suspicion(), entry.since(), entry.job(),
                     entry.ticket().serial());
}

pb::TaskResult failed_result(std::string_view why) {
  pb::TaskResult result;
  result.mutable_failure()->set_message(to_utf8(why));
  return result;
}

Result<> requeue(store::Batch& batch, std::vector<pb::Queued>& before,
                 std::vector<pb::Queued>& after) {
  std::erase_if(before, [&](const pb::Queued& old) {
    const auto kept = std::ranges::find(after, queue_key(old), queue_key);
    if (kept == after.end()) return false;
    after.erase(kept);
    return true;
  });
  if (before.empty() && after.empty()) return {};
  pb::QueueDepths depths = TRIPOD_TRY(batch.get(kQueueDepths, ""));
  auto& lanes = *depths.mutable_lanes();
  for (const pb::Queued& entry : after) {
    batch.put(kQueue, queue_key(entry), entry);
    ++lanes[entry.lane()];
  }
  for (const pb::Queued& entry : before) {
    batch.erase(kQueue, queue_key(entry));
    if (lanes[entry.lane()]-- <= 1) lanes.erase(entry.lane());
  }
  batch.put(kQueueDepths, "", depths);
  return {};
}

}  // namespace tripod::jobs
