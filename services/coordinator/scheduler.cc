// Handing work out. scheduler_results.cc takes it back, and scheduler_status.cc describes it.
#include "coordinator/scheduler.h"

#include <algorithm>

#include "jobs/versions.h"
#include "store/samples.h"
#include "store/timestamp.h"

namespace tripod::coordinator {
namespace {

using namespace std::chrono_literals;

// A task that has failed this often runs alone, so that its neighbours do not share its fate.
constexpr std::uint32_t kSuspectFailures = 2;
// A feed is unpacked no further while this many samples wait ahead of it.
constexpr int kUnpackedAhead = 128;
// Static work that pauses for less than this has not ended: a batch is still being submitted.
constexpr auto kTriageGap = 1s;
// A steady stream of samples must not keep the model from all of them.
constexpr auto kLongestTriage = 15min;
// A program that cannot start here is not tried again for this long, if nodes do its work.
constexpr auto kRefusalTime = 60s;

}  // namespace

Scheduler::Scheduler(const Office& office, const Keyring& keyring,
                     std::function<bool(std::string_view)> demand)
    : office_(office),
      settings_(office.settings.daemon()),
      demand_(std::move(demand)),
      started_(store::timestamp()),
      crew_(office.settings, keyring) {}

Result<> Scheduler::open() {
  const pb::QueueDepths depths = TRIPOD_TRY(office_.store.get(jobs::kQueueDepths, ""));
  for (const auto& [name, depth] : depths.lanes()) {
    lanes_.emplace(name, Lane{jobs::Backlog(office_.store, name, depth)});
  }
  for (const std::string_view name :
       {jobs::kExtractLane, jobs::kUnpackLane, jobs::kRankLane, jobs::kReportLane}) {
    lane_named(std::string(name));
  }
  look_at_disk();
  return {};
}

Scheduler::Lane& Scheduler::lane_named(const std::string& name) {
  if (const auto found = lanes_.find(name); found != lanes_.end()) return found->second;
  return lanes_.emplace(name, Lane{jobs::Backlog(office_.store, name)}).first->second;
}

void Scheduler::enqueue(const jobs::Change& change) {
  last_step_ = Clock::now();
  for (const pb::Queued& entry : change.withdrawn) {
    Lane& lane = lane_named(entry.lane());
    lane.backlog.remove(entry);
    lane.strikes.forget(entry.job());
  }
  for (const pb::Queued& entry : change.issued) lane_named(entry.lane()).backlog.add(entry);
}

void Scheduler::ask(pb::Question question, Desk::Respond<pb::Answer> respond) {
  if (!store::is_sha256(question.sha256())) return respond(fail("there is no such sample"));
  question.set_path(store::sample_path(office_.settings.data_dir(), question.sha256()));
  questions_.push_back({std::move(question), std::move(respond)});
}

void Scheduler::dispatch() {
  const auto now = Clock::now();
  if (std::ranges::any_of(lanes_, [](const auto& lane) {
        return jobs::backend_of(lane.first).empty() && lane.second.backlog.depth() > 0;
      })) {
    if (now - triage_seen_ > 2 * kTriageGap) triage_began_ = now;
    triage_seen_ = now;
  }
  fill_queries();
  // A step taken here can issue tickets to a lane that has been passed.
  for (Clock::time_point before; std::exchange(before, last_step_) != last_step_;) {
    for (auto& [name, lane] : lanes_) {
      if (const Result<> filled = fill(name, lane); !filled) suffer(filled.error());
    }
  }
  std::erase_if(lanes_, [](const auto& lane) {
    return !jobs::backend_of(lane.first).empty() &&
           lane.second.backlog.depth() + lane.second.leased == 0;
  });
  std::erase_if(refusals_, [&](const auto& refusal) {
    return !crew_.covers({refusal.first}) || now - refusal.second.time > kRefusalTime;
  });
}

bool Scheduler::is_triage_first() const {
  return Clock::now() - triage_seen_ < kTriageGap && triage_seen_ - triage_began_ < kLongestTriage;
}

bool Scheduler::is_leased(const pb::Queued& entry) const {
  return leased_.contains({entry.job(), entry.ticket().serial()});
}

Result<std::optional<pb::Queued>> Scheduler::next_in(Lane& lane) {
  jobs::Outage& outage = lane.outage;
  if (!outage.favourite().empty()) {
    const pb::Job job = TRIPOD_TRY(office_.store.get(store::kJobs, outage.favourite()));
    for (pb::Queued& entry : jobs::queue_entries(job)) {
      if (&lane_named(entry.lane()) == &lane && !is_leased(entry)) return std::move(entry);
    }
  }
  const auto has_its_turn = [&](const pb::Queued& entry) {
    return !is_leased(entry) && !outage.has_tried(entry.job());
  };
  const pb::Queued* next = TRIPOD_TRY(lane.backlog.find(has_its_turn));
  if (next == nullptr && outage.is_on()) {
    outage.start_round();
    next = TRIPOD_TRY(lane.backlog.find(has_its_turn));
  }
  return next == nullptr ? std::nullopt : std::optional(*next);
}

Result<bool> Scheduler::must_yield(const pb::Queued& entry) {
  if (entry.bulk() && !low_disk_.empty()) return true;
  // Only when the rules have seen a whole batch is it known which samples are most suspicious.
  if (!jobs::backend_of(entry.lane()).empty()) return entry.bulk() && is_triage_first();
  if (entry.lane() != jobs::kUnpackLane) return false;
  int place = 0;
  jobs::Backlog& samples = lanes_.find(jobs::kExtractLane)->second.backlog;
  const pb::Queued* last =
      TRIPOD_TRY(samples.find([&](const pb::Queued&) { return ++place == kUnpackedAhead; }));
  return last != nullptr &&
         std::pair(last->bulk(), last->since()) <= std::pair(entry.bulk(), entry.since());
}

// An Error if the work can be done nowhere.
Result<Crew::Hand*> Scheduler::find_hand(const Crew::Need& need) {
  const bool runs_here = refusals_.contains(need.program) || demand_(need.program);
  const bool covered = crew_.covers(need);
  if (const auto refusal = refusals_.find(need.program); refusal != refusals_.end() && !covered) {
    return fail("{}", refusal->second.why);
  }
  if (const auto lane = lanes_.find(need.lane); lane != lanes_.end() && !runs_here && !covered) {
    lane->second.lacks = stage_of(need.program);
  }
  return crew_.pick(need, Clock::now());
}

Result<> Scheduler::fill(const std::string& name, Lane& lane) {
  lane.lacks.clear();
  if (lane.backlog.depth() == 0) lane.no_room.clear();
  const pb::ModelSettings& model = office_.settings.model();
  const std::uint32_t limit = jobs::backend_of(name).empty()
                                  ? UINT32_MAX
                                  : std::max(model.threads(), model.parallel_requests());
  while (can_write() && !draining_ && lane.leased < limit && lane.outage.admits(Clock::now())) {
    const std::optional<pb::Queued> entry = TRIPOD_TRY(next_in(lane));
    if (!entry || TRIPOD_TRY(must_yield(*entry))) break;
    const Result<Crew::Hand*> hand =
        find_hand({.program = jobs::worker_for(entry->ticket().kind()),
                   .lane = name,
                   .alone = entry->ticket().failures() >= kSuspectFailures,
                   .sample = name == jobs::kUnpackLane ? entry->job() : std::string_view()});
    if (!hand) {
      complete(*entry, jobs::failed_result(hand.error().message), 1);
    } else if (*hand == nullptr) {
      break;
    } else {
      TRIPOD_TRY(lease_task(lane, *entry, **hand));
    }
  }
  return {};
}

void Scheduler::fill_queries() {
  for (auto at = questions_.begin(); at != questions_.end();) {
    const Crew::Need need{.program = jobs::kExtractor,
                          .lane = kQueryLane,
                          .alone = at->failures >= kSuspectFailures,
                          .sample = at->question.sha256()};
    const Result<Crew::Hand*> hand = find_hand(need);
    if (hand && *hand == nullptr) {
      ++at;
      continue;
    }
    Lease lease{.asked = std::move(*at)};
    at = questions_.erase(at);
    if (!hand) {
      lease.asked->respond(tl::unexpected(hand.error()));
      continue;
    }
    lease.entry.set_lane(std::string(kQueryLane));
    lease.entry.mutable_ticket()->set_failures(lease.asked->failures);
    pb::ToWorker message;
    *message.mutable_question() = lease.asked->question;
    start_lease(std::move(lease), **hand, std::move(message));
  }
}

Result<> Scheduler::lease_task(Lane& lane, const pb::Queued& entry, Crew::Hand& hand) {
  std::optional<pb::Task> task =
      TRIPOD_TRY(office_.ledger.task(entry.job(), entry.ticket().serial()));
  if (!task) {
    const jobs::Changes changes = TRIPOD_TRY(office_.ledger.renew(entry.job()));
    changes.empty() ? lane.backlog.forget(entry) : office_.changed(changes);
    return {};
  }
  if (task->has_model()) crew_.unlock(hand.worker, *task->mutable_model());
  pb::ToWorker message;
  *message.mutable_task() = *std::move(task);
  ++lane.leased;
  if (lane.outage.is_on()) lane.outage.probe();
  start_lease({.entry = entry, .is_probe = lane.outage.is_on()}, hand, std::move(message));
  return {};
}

void Scheduler::start_lease(Lease lease, Crew::Hand& hand, pb::ToWorker message) {
  message.set_id(++counter_);
  Crew::Post& post = hand.posts[lease.entry.lane()];
  ++post.leased;
  post.reserved = lease.entry.ticket().failures() >= kSuspectFailures;
  lease.worker = hand.worker.id;
  lease.start = Clock::now();
  if (!lease.asked) leased_[{lease.entry.job(), lease.entry.ticket().serial()}] = counter_;
  leases_[counter_] = std::move(lease);
  if (!hand.worker.send(std::move(message))) hand.takes_work = false;
}

void Scheduler::admit(Worker worker) { crew_.add(std::move(worker)); }

void Scheduler::retire(std::uint64_t worker) {
  if (Crew::Hand* hand = crew_.find(worker)) hand->takes_work = false;
}

void Scheduler::refuse(std::string_view program, const std::string& why) {
  refusals_[program] = {why, Clock::now()};
}

}  // namespace tripod::coordinator
