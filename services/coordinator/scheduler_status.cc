// What the queue is doing, and why any of it stands still.
#include <algorithm>
#include <ranges>

#include "coordinator/scheduler.h"
#include "proto/queue.pb.h"

namespace tripod::coordinator {

bool Scheduler::is_idle(Clock::duration patience) const {
  const bool has_waited = Clock::now() - last_step_ > patience;
  return std::ranges::all_of(lanes_, [&](const auto& lane) {
    return lane.second.backlog.depth() == 0 || (has_waited && !obstacle(lane.first, true).empty());
  });
}

std::string Scheduler::obstacle(const std::string& lane, bool bulk) const {
  if (draining_) return "tripodd is stopping";
  if (!store_fault_.empty()) return store_fault_;
  if (bulk && !low_disk_.empty()) return low_disk_;
  const auto found = lanes_.find(lane);
  if (found == lanes_.end() || found->second.backlog.depth() == 0) return "";
  if (!found->second.lacks.empty()) {
    return fmt::format(
        "no {} has joined{}", found->second.lacks,
        jobs::backend_of(lane).empty()
            ? ""
            : " that has the backend's address and key; see cluster.send_model_keys");
  }
  return found->second.outage.is_on() ? found->second.outage.why() : found->second.no_room;
}

std::optional<pb::Queued> Scheduler::first_entry(const pb::JobStatus& job) const {
  if (job.state() != pb::Job::running) return std::nullopt;
  std::vector<pb::Queued> entries =
      jobs::queue_entries(office_.store.get(store::kJobs, job.id()).value_or(pb::Job()));
  if (entries.empty()) return std::nullopt;
  return std::move(entries.front());
}

void Scheduler::explain(pb::JobStatus& job, bool always) const {
  const std::optional<pb::Queued> first = first_entry(job);
  if (!first) return;
  const pb::Queued& entry = *first;
  const auto leased = leased_.lower_bound({job.id(), 0});
  const Lease* lease = leased != leased_.end() && leased->first.first == job.id()
                           ? &leases_.at(leased->second)
                           : nullptr;
  const std::string why = obstacle(entry.lane(), entry.bulk());
  std::string text;
  if (!why.empty() && (lease == nullptr || lease->is_probe)) {
    text = "paused: " + why;
  } else if (!always) {
    return;
  } else if (lease != nullptr) {
    const std::string& node = crew_.hands().at(lease->worker).worker.node;
    text =
        fmt::format("under way for {} s{}", (Clock::now() - lease->start) / std::chrono::seconds(1),
                    node.empty() ? "" : " on " + node);
  } else {
    const bool yields =
        entry.bulk() && !jobs::backend_of(entry.lane()).empty() && is_triage_first();
    text = yields ? "queued behind static triage" : "queued";
  }
  if (entry.ticket().failures() > 0) {
    text += fmt::format("; attempt {}", entry.ticket().failures() + 1);
  }
  job.set_reason(fmt::format("{} ({})", job.reason(), text));
}

pb::QueueState Scheduler::state() const {
  pb::QueueState state;
  const auto add_pause = [&](const std::string& why) {
    if (!why.empty() && std::ranges::count(state.pauses(), why) == 0) state.add_pauses(why);
  };
  add_pause(obstacle("", true));
  for (const auto& [name, lane] : lanes_) {
    pb::QueueState::Lane& shown = *state.add_lanes();
    shown.set_backend(std::string(jobs::backend_of(name)));
    shown.set_name(shown.backend().empty() ? name : "model");
    shown.set_running(lane.leased);
    // A cancelled job's task may still be running.
    shown.set_queued(std::max<std::uint64_t>(lane.backlog.depth(), lane.leased) - lane.leased);
    shown.set_paused(obstacle(name, true));
    add_pause(shown.paused());
  }
  pb::QueueState::Lane& queries = *state.add_lanes();
  queries.set_name(std::string(kQueryLane));
  queries.set_queued(questions_.size());
  queries.set_running(leases_.size() - leased_.size());
  for (const Crew::Hand& hand : std::views::values(crew_.hands())) {
    pb::QueueState::Worker& shown = *state.add_workers();
    shown.set_stage(std::string(stage_of(hand.worker.program)));
    shown.set_node(hand.worker.node);
    for (const Crew::Post& post : std::views::values(hand.posts)) {
      shown.set_running(shown.running() + post.leased);
    }
  }
  state.set_draining(draining_);
  state.set_disk_full(!store_fault_.empty() || !low_disk_.empty());
  state.set_tasks_done(tasks_done_);
  state.set_tasks_failed(tasks_failed_);
  state.set_workers_lost(workers_lost_);
  return state;
}

}  // namespace tripod::coordinator
