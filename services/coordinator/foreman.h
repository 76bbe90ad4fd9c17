// What passes between those who have workers, here or on other hosts, and whoever gives them work.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "proto/worker.pb.h"

namespace tripod::coordinator {

using Clock = std::chrono::steady_clock;

// A worker that is ready for work.
struct Worker {
  std::uint64_t id = 0;  // Never reused.
  std::string_view program;
  std::uint32_t slots = 0;  // Samples that it reads at once.

  // These three are empty on our own host.
  std::string node;
  std::string model_url;  // The backend that its node is configured for,
  bool has_key = false;   // and whether the node has a key of its own for that.

  // False if it has gone, which dismiss() will confirm.
  std::function<bool(pb::ToWorker)> send;
  // Ends it, and dismisses it at once.
  std::function<void(const std::string& why)> stop;
};

class Foreman {
 public:
  virtual ~Foreman() = default;

  virtual void admit(Worker worker) = 0;
  // A result or a call; never a heartbeat.
  virtual void hear(std::uint64_t worker, pb::FromWorker message) = 0;
  // It will finish what it has, and wants no more.
  virtual void retire(std::uint64_t /*worker*/) {}
  // Nothing more will be heard from it. `why` is a whole sentence.
  virtual void dismiss(std::uint64_t worker, const std::string& why) = 0;
  // The program cannot start on this host.
  virtual void refuse(std::string_view program, const std::string& why) = 0;
};

inline constexpr std::size_t kStageCount = 5;

// How cluster.stages calls a program.
std::string_view stage_of(std::string_view program);

// Our own, lasting, copy of a worker's name; empty if it is none.
std::string_view known_program(std::string_view program);

// Those that cluster.stages names.
Result<std::vector<std::string_view>> programs_of(const pb::ClusterSettings& cluster);

// How often something may fail, if this is `why` it last did.
std::uint32_t attempts_allowed(const pb::DaemonSettings& settings, std::string_view why);

std::uint32_t parallel_samples(const pb::DaemonSettings& settings);

}  // namespace tripod::coordinator
