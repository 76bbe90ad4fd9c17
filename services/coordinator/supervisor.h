// The worker processes: at most one of each program, started when it is wanted.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bus/socket.h"
#include "coordinator/log.h"
#include "proto/settings.pb.h"

namespace tripod::coordinator {

using Clock = std::chrono::steady_clock;

struct Worker {
  std::string_view program;
  std::uint64_t id = 0;
  pid_t pid = 0;
  bus::Peer peer;  // Empty unless it takes work.
  bool was_ready = false;
  Clock::time_point heard;
  std::string fate;  // Why it was killed, and then how it ended.
};

// Use it on the main thread only: a worker dies with the thread that started it.
class Supervisor {
 public:
  Supervisor(pb::Settings settings, Log log);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  // Workers keep no state, so they and their children are simply killed.
  ~Supervisor();

  // The process that runs `program`, started now if there is none. It may not be ready yet.
  Result<Worker*> demand(std::string_view program);

  // Null once it has been reaped.
  Worker* find(std::uint64_t id);

  static void kill(Worker& worker, std::string why);

  void kill_all(const std::string& why);

  // Kills the workers whose leases have run out.
  void expire(Clock::time_point now);

  // The workers that have ended since the last call.
  std::vector<Worker> reap();

 private:
  pb::Settings settings_;
  Log log_;
  std::map<std::string_view, Worker> workers_;
  std::uint64_t started_ = 0;
};

}  // namespace tripod::coordinator
