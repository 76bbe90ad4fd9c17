// Leases tickets and questions to workers, takes back what a lost worker held, and pauses the work
// that cannot succeed for now.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "coordinator/crew.h"
#include "coordinator/office.h"
#include "jobs/backlog.h"
#include "jobs/outage.h"

namespace tripod::coordinator {

class Scheduler : public Foreman {
 public:
  // `demand` asks for a program to be running on this host, and is false if it never is.
  Scheduler(const Office& office, const Keyring& keyring,
            std::function<bool(std::string_view program)> demand);

  // Takes up the queue that is in the store.
  Result<> open();

  void enqueue(const jobs::Change& change);

  // Has an extractor answer.
  void ask(pb::Question question, Desk::Respond<pb::Answer> respond);

  // Starts the workers that have work, and fills their free slots.
  void dispatch();

  // Stops the workers that have spent too long on a task.
  void expire(Clock::time_point now);

  // Starts no task until the store can be written again.
  void suffer(const Error& error);
  bool can_write() const { return store_fault_.empty(); }
  // Call it every second or so. It pauses and resumes work by the state of the disk.
  void look_at_disk();

  // No task starts from now on, and a lost one counts no attempt.
  void drain() { draining_ = true; }
  bool has_tasks() const { return !leased_.empty(); }
  // Whether no job is running, or all of them have waited this long for a backend or the disk.
  bool is_idle(Clock::duration patience) const;

  // Somebody has asked for `job` by hand, so its backend is worth another try at once.
  void wake(const pb::JobStatus& job);
  // Somebody waits for `job`. If its backend has been down for longer than they will wait, why.
  std::optional<std::string> press(const pb::JobStatus& job);

  // Adds to the reason of a running job why it stands still, or if `always`, whatever it does.
  void explain(pb::JobStatus& job, bool always) const;
  pb::QueueState state() const;

  void admit(Worker worker) override;
  void hear(std::uint64_t worker, pb::FromWorker message) override;
  void retire(std::uint64_t worker) override;
  void dismiss(std::uint64_t worker, const std::string& why) override;
  void refuse(std::string_view program, const std::string& why) override;

 private:
  struct Lane {
    jobs::Backlog backlog;
    std::uint32_t leased = 0;
    jobs::Outage outage;
    jobs::Strikes strikes;
    bool has_answered = false;  // Its backend has, since the lane last was empty.
    std::string no_room;        // What a worker could not store, until a task succeeds.
    std::string lacks;          // The worker that its first entry waits for, if none has joined.
  };

  struct Asked {
    pb::Question question;
    Desk::Respond<pb::Answer> respond;
    std::uint32_t failures = 0;
  };

  struct Lease {
    pb::Queued entry;  // Of a question: only its lane.
    std::optional<Asked> asked;
    std::uint64_t worker = 0;
    Clock::time_point start;
    bool is_probe = false;
  };

  struct Refusal {
    std::string why;
    Clock::time_point time;
  };

  Lane& lane_named(const std::string& name);
  bool is_leased(const pb::Queued& entry) const;
  Result<std::optional<pb::Queued>> next_in(Lane& lane);
  Result<bool> must_yield(const pb::Queued& entry);
  Result<Crew::Hand*> find_hand(const Crew::Need& need);
  Result<> fill(const std::string& name, Lane& lane);
  void fill_queries();
  Result<> lease_task(Lane& lane, const pb::Queued& entry, Crew::Hand& hand);
  void start_lease(Lease lease, Crew::Hand& hand, pb::ToWorker message);
  Lease end_lease(std::uint64_t id);
  void finish(const Lease& lease, const pb::TaskResult& result);
  bool postpones(Lane& lane, const Lease& lease, const pb::Failure& failure);
  void complete(const pb::Queued& entry, const pb::TaskResult& result, std::uint32_t max_attempts);
  void report(std::string& pause, const std::string& why, std::string_view what);

  std::optional<pb::Queued> first_entry(const pb::JobStatus& job) const;
  bool is_triage_first() const;
  std::string obstacle(const std::string& lane, bool bulk) const;

  const Office& office_;
  const pb::DaemonSettings& settings_;
  std::function<bool(std::string_view)> demand_;
  const std::string started_;  // A timestamp.
  Crew crew_;
  std::map<std::string_view, Refusal> refusals_;  // By program.

  std::map<std::string, Lane, std::less<>> lanes_;
  std::list<Asked> questions_;
  std::map<std::uint64_t, Lease> leases_;
  std::map<std::pair<std::string, std::uint64_t>, std::uint64_t> leased_;  // By job and serial.
  std::uint64_t counter_ = 0;

  std::string store_fault_;
  std::string low_disk_;
  bool draining_ = false;
  // The present, or last, stretch of time in which there was static work.
  Clock::time_point triage_began_;
  Clock::time_point triage_seen_;
  Clock::time_point last_step_ = Clock::now();

  std::uint64_t tasks_done_ = 0;
  std::uint64_t tasks_failed_ = 0;
  std::uint64_t workers_lost_ = 0;
};

}  // namespace tripod::coordinator
