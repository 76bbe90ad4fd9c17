#include "jobs/gauntlet.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/hash.h"
#include "jobs/machine.h"
#include "jobs/transcripts.h"
#include "store/timestamp.h"

namespace tripod::jobs {
namespace {

using pb::GauntletTask;

std::vector<Turn> turns_left(const pb::Job& job) {
  if (!has_gauntlet(job)) return {};
  std::vector<Turn> turns = {{GauntletTask::muster, {}}};
  const auto& tools = job.gauntlet().tools();
  for (const std::string& tool : tools) {
    if (!job.audit()) turns.push_back({GauntletTask::discovery, tool});
  }
  for (const std::string& tool : tools | std::views::reverse) {
    turns.push_back({GauntletTask::challenge, tool});
  }
  turns.erase(turns.begin(),
              turns.begin() + std::min<std::ptrdiff_t>(job.gauntlet_turns(), std::ssize(turns)));
  return turns;
}

// A claim that nobody can afford to check is worth nothing, so the votes get more.
std::uint64_t weight_of(const Turn& turn) {
  return turn.round == GauntletTask::challenge ? 3 : turn.round == GauntletTask::discovery ? 2 : 0;
}

}  // namespace

std::optional<Turn> next_turn(const pb::Job& job) {
  std::vector<Turn> turns = turns_left(job);
  return turns.empty() ? std::nullopt : std::optional(std::move(turns.front()));
}

std::uint64_t share_of_turn(const pb::Job& job, std::uint64_t tokens) {
  const std::vector<Turn> turns = turns_left(job);
  std::uint64_t weights = 0;
  for (const Turn& turn : turns) weights += weight_of(turn);
  return weights == 0 ? 0 : tokens * weight_of(turns.front()) / weights;
}

bool follows(const pb::Job& job, const pb::Gauntlet& table) {
  const pb::Gauntlet& before = job.gauntlet();
  return table.claims_size() >= before.claims_size() &&
         (job.gauntlet_turns() == 0 || std::ranges::equal(table.tools(), before.tools()));
}

void restart_gauntlet(pb::Job& job) {
  job.clear_gauntlet_turns();
  if (!job.audit()) return job.clear_gauntlet();
  pb::Gauntlet& table = *job.mutable_gauntlet();
  table.clear_tools();
  table.clear_gaps();
  for (pb::Gauntlet::Claim& claim : *table.mutable_claims()) claim.clear_votes();
}

std::string audit_id(const pb::AuditRequest& request) {
  return job_id(request.sha256(), request.model()) + "-audit-" +
         sha256(as_bytes(request.table().SerializeAsString())).substr(0, 16);
}

void begin_audit(const pb::AuditRequest& request, pb::Job& job) {
  if (job.state() == pb::Job::no_state) *job.mutable_gauntlet() = request.table();
  job.set_id(audit_id(request));
  job.set_sha256(request.sha256());
  job.set_audit(true);
  *job.mutable_model() = request.model();
  job.mutable_model()->clear_key();
  begin_run(job, request.model().fresh() || request.model().replay());
  job.mutable_sighting()->set_name("an audit");
  job.mutable_sighting()->set_time(store::timestamp());
  job.set_queued(job.sighting().time());
}

}  // namespace tripod::jobs
