#include "coordinator/supervisor.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ranges>

#include "base/process.h"
#include "bus/launch.h"
#include "proto/worker.pb.h"

namespace tripod::coordinator {
namespace {

// A worker sends no heartbeat while it loads its data.
constexpr std::chrono::seconds kStartTime(60);

}  // namespace

Supervisor::Supervisor(pb::Settings settings, Log log)
    : settings_(std::move(settings)), log_(std::move(log)) {
  settings_.mutable_model()->clear_key();
  // The extractor's children fall to us when it dies, since a container may have no init to reap.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Supervisor::~Supervisor() {
  kill_all("was stopped");
  for (const Worker& worker : std::views::values(workers_)) {
    while (TEMP_FAILURE_RETRY(waitpid(-worker.pid, nullptr, 0)) > 0) continue;
  }
}

Result<Worker*> Supervisor::demand(std::string_view program) {
  if (const auto running = workers_.find(program); running != workers_.end()) {
    return &running->second;
  }
  pb::WorkerStart start;
  *start.mutable_settings() = settings_;
  start.set_daemon_pid(getpid());
  start.set_worker(++started_);
  const pid_t pid = TRIPOD_TRY(bus::launch(program, start, {STDERR_FILENO, STDERR_FILENO}));
  log_.info("started {}, pid {}", program, pid);
  return &(
      workers_[program] = {.program = program, .id = started_, .pid = pid, .heard = Clock::now()});
}

Worker* Supervisor::find(std::uint64_t id) {
  for (Worker& worker : std::views::values(workers_)) {
    if (worker.id == id) return &worker;
  }
  return nullptr;
}

void Supervisor::kill(Worker& worker, std::string why) {
  if (worker.fate.empty()) worker.fate = std::move(why);
  worker.peer.clear();
  // Each worker leads a process group.
  ::kill(-worker.pid, SIGKILL);
}

void Supervisor::kill_all(const std::string& why) {
  for (Worker& worker : std::views::values(workers_)) kill(worker, why);
}

void Supervisor::expire(Clock::time_point now) {
  const std::chrono::seconds lease(settings_.daemon().lease_seconds());
  for (Worker& worker : std::views::values(workers_)) {
    const auto limit = worker.was_ready ? lease : std::max(lease, kStartTime);
    if (now - worker.heard > limit) {
      kill(worker, fmt::format("was silent for {} s, and was stopped", limit.count()));
    }
  }
}

std::vector<Worker> Supervisor::reap() {
  std::vector<Worker> ended;
  while (true) {
    // Looked at before it is reaped, while the number of its group cannot be anyone else's.
    siginfo_t child{};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) break;
    const auto found = std::ranges::find(workers_, child.si_pid,
                                         [](const auto& entry) { return entry.second.pid; });
    if (found != workers_.end()) kill(found->second, "");
    int status = 0;
    waitpid(child.si_pid, &status, 0);
    if (found == workers_.end()) continue;
    Worker& worker = ended.emplace_back(std::move(workers_.extract(found).mapped()));
    if (worker.fate.empty()) worker.fate = describe_exit(status);
    log_.warn("{}, pid {}, {}", worker.program, worker.pid, worker.fate);
  }
  return ended;
}

}  // namespace tripod::coordinator
