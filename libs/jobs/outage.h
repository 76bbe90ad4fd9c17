// When to try a backend again, with which job, and when to give up. It reads no clock itself.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>

#include "proto/task.pb.h"

namespace tripod::jobs {

// While it is on, one task at a time probes the backend, at growing intervals. The probes take
// turns among the jobs, since the trouble may lie with one job's requests.
class Outage {
 public:
  using Time = std::chrono::steady_clock::time_point;

  bool is_on() const { return !why_.empty(); }
  const std::string& why() const { return why_; }
  Time since() const { return since_; }

  // Whether a task may start. If one does while the outage is on, call probe().
  bool admits(Time now) const { return !is_on() || (!probing_ && now >= retry_at_); }
  void probe() { probing_ = true; }
  // The probe is over, however it went.
  void end_probe() { probing_ = false; }

  // A task of `job` that began at `start` could not use the backend.
  void fail(const std::string& job, const pb::Failure& failure, Time start, Time now);
  void end() { *this = {}; }

  // Somebody may have mended it: probe at once, and forget who has been tried.
  void wake();

  // The job for the next probe, if somebody waits for one that has had no turn.
  const std::string& favourite() const { return favourite_; }
  bool has_tried(const std::string& job) const { return tried_.contains(job); }
  void start_round() { tried_.clear(); }

  // Somebody waits for `job`, so probes come sooner. Returns whether to give up waiting.
  bool press(const std::string& job, std::chrono::seconds patience, Time now);

 private:
  std::string why_;
  Time since_;
  Time failed_;
  Time retry_at_;
  std::chrono::seconds rest_{0};
  bool probing_ = false;
  bool is_told_ = false;  // The backend has said when to come back.
  std::set<std::string> tried_;
  std::string favourite_;
};

// Tells a job that keeps failing for reasons of its own from one that fails as all others do.
class Strikes {
 public:
  void succeed() { ++successes_; }
  // How often `job` has failed again after some other task succeeded, or while it was `suspect`.
  std::uint32_t fail(const std::string& job, bool suspect = false);
  void forget(const std::string& job) { jobs_.erase(job); }

 private:
  struct Count {
    std::uint64_t successes = 0;
    std::uint32_t strikes = 0;
  };

  std::uint64_t successes_ = 0;
  std::map<std::string, Count> jobs_;
};

}  // namespace tripod::jobs
