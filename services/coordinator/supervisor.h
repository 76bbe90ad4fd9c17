// The worker processes of this host: at most one of each program, started when it is wanted.
#pragma once

#include <sys/types.h>

#include <map>

#include "bus/socket.h"
#include "coordinator/foreman.h"
#include "coordinator/log.h"

namespace tripod::coordinator {

// Use it on the main thread only: a worker dies with the thread that started it.
class Supervisor {
 public:
  // `socket` listens on the workers' socket of the data directory in `settings`.
  Supervisor(const pb::Settings& settings, bus::Socket socket, Foreman& foreman, Log log);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  // Workers keep no state, so they and their children are simply killed.
  ~Supervisor();

  // Starts `program` unless it is running. The foreman hears how that goes.
  void demand(std::string_view program);

  const bus::Socket& socket() const { return socket_; }
  // Takes some of the messages that have come.
  void listen();

  void stop_all(const std::string& why);

  // Stops the workers that have been silent for too long.
  void expire(Clock::time_point now);

  // Reaps every child that has ended, and tells `other` of those that are no workers.
  void reap(const std::function<void(pid_t, int status)>& other = {});

 private:
  struct Process {
    std::string_view program;
    pid_t pid = 0;
    bus::Peer peer;  // Empty until it has said that it is ready, or why it is not.
    Clock::time_point heard;
    std::string fate;  // Why it was stopped.
  };

  void welcome(std::uint64_t id, const bus::Peer& peer, const pb::WorkerReady& ready);
  void stop(std::uint64_t id, const std::string& why);

  pb::Settings settings_;
  bus::Socket socket_;
  Foreman& foreman_;
  Log log_;
  std::map<std::uint64_t, Process> processes_;
  std::map<std::string_view, std::uint32_t> failed_starts_;
  std::uint64_t started_ = 0;
};

}  // namespace tripod::coordinator
