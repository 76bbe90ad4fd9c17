// The end of a lease: by a result, by a failure, or by the loss of its worker.
#include <algorithm>
#include <array>
#include <ranges>

#include "coordinator/scheduler.h"
#include "store/disk.h"

namespace tripod::coordinator {
namespace {

// How long a worker that found no room gets no more such work.
constexpr std::chrono::seconds kRestForRoom(3);

// It lies with the key or the credit, and so with no one request.
bool is_of_account(const pb::Failure& failure) {
  constexpr std::array kSigns = {": HTTP 401", ": HTTP 403", " (the account is out of credit)"};
  return std::ranges::any_of(
      kSigns, [&](const char* sign) { return failure.message().find(sign) != std::string::npos; });
}

// HTTP 500 comes from a server that is up, and as a rule one request causes it. With a batch's last
// jobs no other is left to show that by succeeding, so past a hundredth of the time that an outage
// may last, each such probe counts against its job. Jobs take turns, so a long queue loses none.
bool blames_request(const pb::Failure& failure, Clock::duration lasted,
                    const pb::DaemonSettings& settings) {
  return failure.message().find(": HTTP 500") != std::string::npos &&
         lasted >= std::chrono::seconds(settings.outage_seconds() / 100);
}

}  // namespace

Scheduler::Lease Scheduler::end_lease(std::uint64_t id) {
  Lease lease = std::move(leases_.extract(id).mapped());
  Crew::Post& post = crew_.find(lease.worker)->posts[lease.entry.lane()];
  --post.leased;
  post.reserved = false;
  if (lease.asked) return lease;
  leased_.erase({lease.entry.job(), lease.entry.ticket().serial()});
  Lane& lane = lane_named(lease.entry.lane());
  --lane.leased;
  if (lease.is_probe) lane.outage.end_probe();
  return lease;
}

void Scheduler::hear(std::uint64_t worker, pb::FromWorker message) {
  if (crew_.find(worker) == nullptr) return;
  if (message.has_call()) {
    const auto send = [this, worker, id = message.id()](pb::Envelope reply) {
      pb::ToWorker answer;
      answer.set_id(id);
      *answer.mutable_reply() = std::move(reply);
      if (const Crew::Hand* hand = crew_.find(worker)) hand->worker.send(std::move(answer));
    };
    return office_.workers.take_from(worker, message.call(), send);
  }
  const auto found = leases_.find(message.id());
  if (found == leases_.end() || found->second.worker != worker) return;
  const Lease lease = end_lease(message.id());
  if (!lease.asked) return finish(lease, message.result());
  if (message.has_answer()) return lease.asked->respond(std::move(*message.mutable_answer()));
  lease.asked->respond(fail("{}", message.result().failure().message()));
}

void Scheduler::finish(const Lease& lease, const pb::TaskResult& result) {
  Lane& lane = lane_named(lease.entry.lane());
  ++(result.has_failure() ? tasks_failed_ : tasks_done_);
  if (result.has_failure() && postpones(lane, lease, result.failure())) return;
  // A task that needed no call, or only recorded ones, says nothing about its backend.
  const std::string_view backend = jobs::backend_of(lease.entry.lane());
  if (!result.has_failure() && (backend.empty() || result.usage().model_calls() > 0)) {
    lane.strikes.succeed();
    lane.has_answered = true;
    report(lane.no_room, "", lease.entry.lane());
    if (lease.is_probe) {
      office_.log.event("resumed", {{"what", backend}}).info("resumed: {} answers again", backend);
      lane.outage.end();
    }
  }
  complete(lease.entry, result, attempts_allowed(settings_, result.failure().message()));
}

// If so, the ticket stays in the queue as it is, and its job hears nothing of the failure.
bool Scheduler::postpones(Lane& lane, const Lease& lease, const pb::Failure& failure) {
  const auto now = Clock::now();
  const std::string& job = lease.entry.job();
  // A key that is refused from the start is best reported at once. But credit runs out in the
  // night, and a restart loses a key that a client lent: neither may fail the rest of a batch.
  const bool has_lapsed = lease.entry.bulk() && is_of_account(failure) &&
                          (lane.has_answered || lease.entry.since() < started_);
  const bool is_outage =
      failure.cause() == pb::Failure::backend && (failure.may_pass() || has_lapsed);
  if (!is_outage && failure.cause() != pb::Failure::disk) return false;
  const bool suspect =
      lease.is_probe && blames_request(failure, now - lane.outage.since(), settings_);
  // Being told to come back later is nobody's fault.
  const bool is_own_fault = failure.retry_after_seconds() == 0 &&
                            lane.strikes.fail(job, suspect) >= settings_.max_attempts();
  if (is_own_fault) return false;
  if (!is_outage) {
    Crew::Hand& hand = *crew_.find(lease.worker);
    hand.posts[lease.entry.lane()].rests_until = now + kRestForRoom;
    const std::string& node = hand.worker.node;
    report(lane.no_room, (node.empty() ? "" : node + ": ") + failure.message(), lease.entry.lane());
    return true;
  }
  jobs::Outage& outage = lane.outage;
  if (!outage.is_on()) {
    office_.log.event("paused", {{"what", jobs::backend_of(lease.entry.lane())}})
        .warn("paused: {}", failure.message());
  }
  outage.fail(job, failure, lease.start, now);
  if (now - outage.since() < std::chrono::seconds(settings_.outage_seconds())) return true;
  outage.wake();
  return false;
}

void Scheduler::complete(const pb::Queued& entry, const pb::TaskResult& result,
                         std::uint32_t max_attempts) {
  const Result<jobs::Changes> changes =
      office_.ledger.complete(entry.job(), entry.ticket().serial(), result, max_attempts);
  // The ticket is then still in the queue, and its task will be done again.
  if (!changes) return suffer(changes.error());
  changes->empty() ? lane_named(entry.lane()).backlog.forget(entry) : office_.changed(*changes);
}

void Scheduler::dismiss(std::uint64_t worker, const std::string& why) {
  if (crew_.find(worker) == nullptr) return;
  const std::uint32_t attempts = attempts_allowed(settings_, why);
  std::vector<std::uint64_t> held;
  for (const auto& [id, lease] : leases_) {
    if (lease.worker == worker) held.push_back(id);
  }
  for (const std::uint64_t id : held) {
    Lease lease = end_lease(id);
    if (!lease.asked) {
      ++tasks_failed_;
      if (!draining_) complete(lease.entry, jobs::failed_result(why), attempts);
    } else if (++lease.asked->failures < attempts) {
      questions_.push_back(*std::move(lease.asked));
    } else {
      lease.asked->respond(fail("{}", why));
    }
  }
  ++workers_lost_;
  crew_.remove(worker);
  office_.workers.gone(worker);
}

void Scheduler::expire(Clock::time_point now) {
  const std::chrono::seconds limit(settings_.task_seconds());
  // The oldest comes first, and stopping its worker ends it.
  while (!leases_.empty() && now - leases_.begin()->second.start > limit) {
    const auto stop = crew_.find(leases_.begin()->second.worker)->worker.stop;
    stop(fmt::format("spent over {} s on one task, and was stopped", limit.count()));
  }
}

// Sets or clears the reason for a pause, and logs its beginning and its end.
void Scheduler::report(std::string& pause, const std::string& why, std::string_view what) {
  if (pause.empty() && !why.empty()) {
    office_.log.event("paused", {{"what", what}}).warn("paused: {}: {}", what, why);
  } else if (!pause.empty() && why.empty()) {
    office_.log.event("resumed", {{"what", what}}).info("resumed: {}", what);
  }
  pause = why;
}

void Scheduler::suffer(const Error& error) { report(store_fault_, error.message, "all work"); }

void Scheduler::look_at_disk() {
  const auto why = [](const Result<>& result) { return result ? "" : result.error().message; };
  report(store_fault_, why(office_.store.resume()), "all work");
  report(low_disk_, why(store::check_reserve(office_.settings)), "bulk work");
}

void Scheduler::wake(const pb::JobStatus& job) {
  const auto lane = lanes_.find(jobs::model_lane(job.model_url()));
  if (lane != lanes_.end()) lane->second.outage.wake();
}

std::optional<std::string> Scheduler::press(const pb::JobStatus& job) {
  const auto lane = lanes_.find(jobs::model_lane(job.model_url()));
  if (lane == lanes_.end() || !lane->second.outage.is_on()) return std::nullopt;
  // The rules' report is always worth waiting for.
  const std::optional<pb::Queued> entry = first_entry(job);
  if (!entry || entry->lane() != lane->first) return std::nullopt;
  jobs::Outage& outage = lane->second.outage;
  const std::chrono::seconds patience(settings_.backend_wait_seconds());
  if (!outage.press(job.id(), patience, Clock::now())) return std::nullopt;
  return outage.why();
}

}  // namespace tripod::coordinator
