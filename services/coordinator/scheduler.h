// Queues tickets and questions, leases them to workers, and takes back what a dead worker held.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "coordinator/desk.h"
#include "coordinator/keyring.h"
#include "coordinator/supervisor.h"
#include "jobs/ledger.h"
#include "proto/worker.pb.h"

namespace tripod::coordinator {

// An Error from any method is the store's.
class Scheduler {
 public:
  // `changed` hears of every step that a result causes, and should enqueue() it.
  Scheduler(const pb::Settings& settings, jobs::Ledger& ledger, bus::Socket& socket,
            const Desk& desk, const Keyring& keyring, const Log& log,
            std::function<void(const jobs::Changes&)> changed);

  void enqueue(const jobs::Change& change);

  // Has an extractor answer.
  void ask(pb::Question question, Desk::Respond<pb::Answer> respond);

  // Starts the workers that have work, and fills their free slots.
  Result<> dispatch();

  Result<> receive(const bus::Peer& peer, pb::FromWorker message);

  // For when a child has ended.
  Result<> reap();

  // Kills the workers that are silent or stuck; reap() then finds them.
  void expire(Clock::time_point now);

  // Workers read their data once, so new data takes new workers.
  void replace_workers() { supervisor_.kill_all("was stopped, to read the changed overrides"); }

 private:
  struct Work {
    std::string job;
    std::uint64_t serial = 0;
    std::uint32_t failures = 0;
    std::optional<pb::Question> question;
    Desk::Respond<pb::Answer> respond;
  };

  // Work submitted by hand comes first, and then the oldest.
  using Priority = std::tuple<bool, std::string, std::uint64_t>;

  // A kind of work with slots of its own, so that no kind can starve another.
  struct Lane {
    std::string_view program;
    std::uint32_t slots = 0;
    std::map<Priority, Work> queue;
    std::uint32_t leased = 0;
    bool reserved = false;  // For one task that may be what kills the worker.
  };

  struct Lease {
    Lane* lane = nullptr;
    Work work;
    std::uint64_t worker = 0;
    Clock::time_point start;
  };

  Lane& lane_for(pb::Ticket::Kind kind);
  Result<> fill(Lane& lane);
  Result<> lease(Lane& lane, Work work, Worker& worker);
  Work end_lease(std::uint64_t id);
  Result<> welcome(Worker& worker, const bus::Peer& peer, const pb::WorkerReady& ready);
  Result<> complete(const Work& work, const pb::TaskResult& result, std::uint32_t max_attempts);
  Result<> fail_work(Work work, const std::string& why, std::uint32_t max_attempts);
  Result<> fail_queued(std::string_view program, const std::string& why);

  const pb::Settings& settings_;
  jobs::Ledger& ledger_;
  bus::Socket& socket_;
  const Desk& desk_;
  const Keyring& keyring_;
  std::function<void(const jobs::Changes&)> changed_;
  Supervisor supervisor_;

  enum LaneName { kQuery, kExtract, kRank, kReport, kExplore, kReview, kConclude };
  std::vector<Lane> lanes_;
  std::map<std::uint64_t, Lease> leases_;
  std::map<std::string_view, std::uint32_t> failed_starts_;
  std::uint64_t counter_ = 0;
};

}  // namespace tripod::coordinator
