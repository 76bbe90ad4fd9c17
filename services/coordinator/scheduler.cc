#include "coordinator/scheduler.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include "base/text.h"
#include "jobs/versions.h"
#include "store/samples.h"

namespace tripod::coordinator {
namespace {

// A task that has failed this often runs alone, so that its neighbours do not share its fate.
constexpr std::uint32_t kSuspectFailures = 2;

std::uint32_t parallel_samples(const pb::DaemonSettings& settings) {
  if (settings.parallel_samples() != 0) return settings.parallel_samples();
  return std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
}

}  // namespace

Scheduler::Scheduler(const pb::Settings& settings, jobs::Ledger& ledger, bus::Socket& socket,
                     const Desk& desk, const Keyring& keyring, const Log& log,
                     std::function<void(const jobs::Changes&)> changed)
    : settings_(settings),
      ledger_(ledger),
      socket_(socket),
      desk_(desk),
      keyring_(keyring),
      changed_(std::move(changed)),
      supervisor_(settings, log) {
  const std::uint32_t samples = parallel_samples(settings.daemon());
  const std::uint32_t threads = settings.model().threads();
  // In the order of LaneName.
  lanes_ = {{jobs::kExtractor, settings.extractor().loaded_samples()},
            {jobs::kExtractor, samples},
            {jobs::kRanker, samples},
            {jobs::kSummarizer, samples},
            {jobs::kExplorer, threads},
            {jobs::kReviewer, threads},
            {jobs::kSummarizer, threads}};
}

Scheduler::Lane& Scheduler::lane_for(pb::Ticket::Kind kind) {
  switch (kind) {
    case pb::Ticket::extract:
    case pb::Ticket::unpack:
      return lanes_[kExtract];
    case pb::Ticket::rank:
      return lanes_[kRank];
    case pb::Ticket::report:
      return lanes_[kReport];
    case pb::Ticket::manifest:
    case pb::Ticket::explore:
      return lanes_[kExplore];
    case pb::Ticket::review:
      return lanes_[kReview];
    default:
      return lanes_[kConclude];
  }
}

void Scheduler::enqueue(const jobs::Change& change) {
  for (const pb::Ticket& ticket : change.issued) {
    lane_for(ticket.kind())
        .queue.emplace(Priority{change.bulk, change.arrived, ++counter_},
                       Work{change.job.id(), ticket.serial(), ticket.failures()});
  }
}

void Scheduler::ask(pb::Question question, Desk::Respond<pb::Answer> respond) {
  if (!store::is_sha256(question.sha256())) return respond(fail("there is no such sample"));
  question.set_path(store::sample_path(settings_.data_dir(), question.sha256()));
  lanes_[kQuery].queue.emplace(
      Priority{false, "", ++counter_},
      Work{.question = std::move(question), .respond = std::move(respond)});
}

Result<> Scheduler::dispatch() {
  for (Lane& lane : lanes_) TRIPOD_TRY(fill(lane));
  return {};
}

Result<> Scheduler::fill(Lane& lane) {
  while (!lane.queue.empty() && lane.leased < lane.slots && !lane.reserved) {
    const Result<Worker*> worker = supervisor_.demand(lane.program);
    if (!worker) return fail_queued(lane.program, worker.error().message);
    const bool suspect = lane.queue.begin()->second.failures >= kSuspectFailures;
    if ((*worker)->peer.empty() || (suspect && lane.leased > 0)) break;
    TRIPOD_TRY(lease(lane, std::move(lane.queue.extract(lane.queue.begin()).mapped()), **worker));
  }
  return {};
}

Result<> Scheduler::lease(Lane& lane, Work work, Worker& worker) {
  pb::ToWorker message;
  if (work.question) {
    *message.mutable_question() = *work.question;
  } else {
    std::optional<pb::Task> task = TRIPOD_TRY(ledger_.task(work.job, work.serial));
    if (!task) return {};
    if (task->has_model()) keyring_.unlock(*task->mutable_model());
    *message.mutable_task() = *std::move(task);
  }
  message.set_id(++counter_);
  ++lane.leased;
  lane.reserved = work.failures >= kSuspectFailures;
  leases_[counter_] = {&lane, std::move(work), worker.id, Clock::now()};
  if (!socket_.send(message, worker.peer)) Supervisor::kill(worker, "");
  return {};
}

Scheduler::Work Scheduler::end_lease(std::uint64_t id) {
  Lease lease = std::move(leases_.extract(id).mapped());
  --lease.lane->leased;
  lease.lane->reserved = false;
  return std::move(lease.work);
}

Result<> Scheduler::receive(const bus::Peer& peer, pb::FromWorker message) {
  Worker* worker = supervisor_.find(message.worker());
  if (worker == nullptr) return {};
  worker->heard = Clock::now();
  if (message.has_ready()) return welcome(*worker, peer, message.ready());
  if (message.has_call()) {
    desk_.take(message.call(), [this, peer, id = message.id()](pb::Envelope reply) {
      pb::ToWorker answer;
      answer.set_id(id);
      *answer.mutable_reply() = std::move(reply);
      socket_.send(answer, peer);
    });
    return {};
  }
  const auto lease = leases_.find(message.id());
  if (lease == leases_.end() || lease->second.worker != worker->id) return {};
  const Work work = end_lease(message.id());
  if (!work.question) return complete(work, message.result(), settings_.daemon().max_attempts());
  if (message.has_answer()) {
    work.respond(std::move(*message.mutable_answer()));
  } else {
    work.respond(fail("{}", message.result().failure().message()));
  }
  return {};
}

Result<> Scheduler::welcome(Worker& worker, const bus::Peer& peer, const pb::WorkerReady& ready) {
  worker.was_ready = true;
  if (!worker.fate.empty()) return {};
  failed_starts_.erase(worker.program);
  std::string problem = ready.error();
  if (ready.version() != bus::version()) {
    problem = fmt::format("it is version {} and tripodd is {}; restart tripodd", ready.version(),
                          bus::version());
  }
  if (problem.empty()) {
    worker.peer = peer;
    return {};
  }
  Supervisor::kill(worker, "cannot start: " + problem);
  return fail_queued(worker.program, fmt::format("{} {}", worker.program, worker.fate));
}

Result<> Scheduler::complete(const Work& work, const pb::TaskResult& result,
                             std::uint32_t max_attempts) {
  changed_(TRIPOD_TRY(ledger_.complete(work.job, work.serial, result, max_attempts)));
  return {};
}

Result<> Scheduler::fail_work(Work work, const std::string& why, std::uint32_t max_attempts) {
  if (!work.question) {
    pb::TaskResult result;
    result.mutable_failure()->set_message(to_utf8(why));
    return complete(work, result, max_attempts);
  }
  if (++work.failures < max_attempts) {
    lanes_[kQuery].queue.emplace(Priority{false, "", ++counter_}, std::move(work));
  } else {
    work.respond(fail("{}", why));
  }
  return {};
}

Result<> Scheduler::fail_queued(std::string_view program, const std::string& why) {
  for (Lane& lane : lanes_) {
    if (lane.program != program) continue;
    for (auto& [priority, work] : std::exchange(lane.queue, {})) {
      TRIPOD_TRY(fail_work(std::move(work), why, 1));
    }
  }
  return {};
}

Result<> Scheduler::reap() {
  const std::uint32_t max_attempts = settings_.daemon().max_attempts();
  for (const Worker& worker : supervisor_.reap()) {
    const std::string why = fmt::format("{} {}", worker.program, worker.fate);
    std::vector<std::uint64_t> held;
    for (const auto& [id, lease] : leases_) {
      if (lease.worker == worker.id) held.push_back(id);
    }
    for (const std::uint64_t id : held) TRIPOD_TRY(fail_work(end_lease(id), why, max_attempts));
    if (!worker.was_ready && ++failed_starts_[worker.program] >= max_attempts) {
      failed_starts_.erase(worker.program);
      TRIPOD_TRY(fail_queued(worker.program, why + " while starting"));
    }
  }
  return {};
}

void Scheduler::expire(Clock::time_point now) {
  supervisor_.expire(now);
  const std::chrono::seconds limit(settings_.daemon().task_seconds());
  for (const Lease& lease : std::views::values(leases_)) {
    if (now - lease.start <= limit) continue;
    Supervisor::kill(*supervisor_.find(lease.worker),
                     fmt::format("spent over {} s on one task, and was stopped", limit.count()));
  }
}

}  // namespace tripod::coordinator
