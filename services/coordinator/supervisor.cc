#include "coordinator/supervisor.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ranges>

#include "base/process.h"
#include "bus/launch.h"

namespace tripod::coordinator {
namespace {

// A worker sends no heartbeat while it loads its data.
constexpr std::chrono::seconds kStartTime(60);

// Each worker leads a process group.
void kill_group(pid_t leader) { kill(-leader, SIGKILL); }

}  // namespace

Supervisor::Supervisor(const pb::Settings& settings, bus::Socket socket, Foreman& foreman, Log log)
    : settings_(bus::without_secrets(settings)),
      socket_(std::move(socket)),
      foreman_(foreman),
      log_(std::move(log)) {
  // The extractor's children fall to us when it dies, since a container may have no init to reap.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Supervisor::~Supervisor() {
  for (const Process& process : std::views::values(processes_)) kill_group(process.pid);
  for (const Process& process : std::views::values(processes_)) {
    while (TEMP_FAILURE_RETRY(waitpid(-process.pid, nullptr, 0)) > 0) continue;
  }
}

void Supervisor::demand(std::string_view program) {
  if (std::ranges::count(std::views::values(processes_), program, &Process::program) != 0) return;
  pb::WorkerStart start;
  *start.mutable_settings() = settings_;
  start.set_daemon_pid(getpid());
  start.set_worker(++started_);
  const Result<pid_t> pid = bus::launch(program, start, {STDERR_FILENO, STDERR_FILENO});
  if (!pid) return foreman_.refuse(program, pid.error().message);
  log_.event("program_started", {{"program", program}, {"pid", *pid}})
      .info("started {}, pid {}", program, *pid);
  processes_[started_] = {.program = program, .pid = *pid, .heard = Clock::now()};
}

void Supervisor::listen() {
  for (int turn = 0; turn < bus::kTurn; ++turn) {
    pb::FromWorker message;
    const std::optional<bus::Peer> peer = socket_.receive(message);
    if (!peer) break;
    const auto found = processes_.find(message.worker());
    if (found == processes_.end() || !found->second.fate.empty()) continue;
    found->second.heard = Clock::now();
    if (message.has_ready()) {
      welcome(found->first, *peer, message.ready());
    } else if (message.content_case() != pb::FromWorker::CONTENT_NOT_SET) {
      foreman_.hear(found->first, std::move(message));
    }
  }
}

void Supervisor::welcome(std::uint64_t id, const bus::Peer& peer, const pb::WorkerReady& ready) {
  Process& process = processes_.at(id);
  process.peer = peer;
  failed_starts_.erase(process.program);
  std::string problem = ready.error();
  if (ready.version() != bus::version()) {
    problem = fmt::format("it is version {0} and {1} is {2}; restart {1}", ready.version(),
                          program_invocation_short_name, bus::version());
  }
  if (!problem.empty()) {
    stop(id, "cannot start: " + problem);
    return foreman_.refuse(process.program, fmt::format("{} {}", process.program, process.fate));
  }
  foreman_.admit({.id = id,
                  .program = process.program,
                  .slots = parallel_samples(settings_.daemon()),
                  .send =
                      [this, &process](const pb::ToWorker& message) {
                        const bool sent = socket_.send(message, process.peer);
                        if (!sent) kill_group(process.pid);
                        return sent;
                      },
                  .stop = [this, id](const std::string& why) { stop(id, why); }});
}

void Supervisor::stop(std::uint64_t id, const std::string& why) {
  Process& process = processes_.at(id);
  if (!process.fate.empty()) return;
  process.fate = why;
  kill_group(process.pid);
  foreman_.dismiss(id, fmt::format("{} {}", process.program, why));
}

void Supervisor::stop_all(const std::string& why) {
  for (const std::uint64_t id : std::views::keys(processes_)) stop(id, why);
}

void Supervisor::expire(Clock::time_point now) {
  const std::chrono::seconds lease(settings_.daemon().lease_seconds());
  for (const auto& [id, process] : processes_) {
    const auto limit = process.peer.empty() ? std::max(lease, kStartTime) : lease;
    if (now - process.heard > limit) {
      stop(id, fmt::format("was silent for {} s, and was stopped", limit.count()));
    }
  }
}

void Supervisor::reap(const std::function<void(pid_t, int status)>& other) {
  while (true) {
    // Looked at before it is reaped, while the number of its group cannot be anyone else's.
    siginfo_t child{};
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid == 0) return;
    const auto found = std::ranges::find(processes_, child.si_pid,
                                         [](const auto& entry) { return entry.second.pid; });
    if (found != processes_.end()) kill_group(child.si_pid);
    int status = 0;
    waitpid(child.si_pid, &status, 0);
    if (found == processes_.end()) {
      if (other) other(child.si_pid, status);
      continue;
    }
    const auto& [id, process] = *found;
    const std::string fate = process.fate.empty() ? describe_exit(status) : process.fate;
    log_.event("program_ended", {{"program", process.program}, {"pid", process.pid}})
        .warn("{}, pid {}, {}", process.program, process.pid, fate);
    const std::string why = fmt::format("{} {}", process.program, fate);
    if (process.fate.empty()) foreman_.dismiss(id, why);
    if (process.peer.empty() &&
        ++failed_starts_[process.program] >= attempts_allowed(settings_.daemon(), why)) {
      failed_starts_.erase(process.program);
      foreman_.refuse(process.program, why + " while starting");
    }
    processes_.erase(found);
  }
}

}  // namespace tripod::coordinator
