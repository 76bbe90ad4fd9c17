// How far a long command has come, on stderr: a bar on a terminal, and otherwise a line now and
// then.
#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <stop_token>
#include <string>

#include "base/result.h"

namespace tripod::client {

class Session;

// For any thread. It shows nothing of work that ends quickly, and leaves nothing behind.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  // `verb` is such as "Submitting".
  explicit Progress(std::string verb);
  ~Progress();

  // `total` may grow.
  void update(std::uint64_t done, std::uint64_t total, Clock::time_point now = Clock::now());

  // Clears the bar, which stays away for as long as the lock is held, so that the caller may print.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> hide();

 private:
  struct Mark {
    Clock::time_point time;
    std::uint64_t done;
  };

  std::string time_left(std::uint64_t total) const;

  const std::string verb_;
  const bool on_terminal_;
  std::recursive_mutex mutex_;
  Clock::time_point next_draw_;
  std::deque<Mark> marks_;  // The recent past, which gives the rate.
  bool shown_ = false;
};

// Returns once none of the batch's files has a running job, or on `stop`.
Result<> watch_batch(Session& session, const std::string& name, Progress& progress,
                     const std::stop_token& stop = {});

// Returns false, at once, on `stop`.
bool pause(Progress::Clock::duration time, const std::stop_token& stop);

}  // namespace tripod::client
