#include "coordinator/companions.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <ranges>
#include <thread>
#include <utility>

#include "base/process.h"

namespace tripod::coordinator {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::steady_clock::duration kShortestRest = 1s;
constexpr std::chrono::steady_clock::duration kLongestRest = 60s;
constexpr auto kTimeToEnd = 2s;

void signal_group(pid_t leader, int number) {
  if (leader != 0 && kill(-leader, number) != 0) kill(leader, number);
}

bool has_ended(pid_t pid) {
  siginfo_t child{};
  return waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid != 0;
}

}  // namespace

Companions::~Companions() {
  for (const Companion& each : std::views::values(companions_)) signal_group(each.pid, SIGTERM);
  const auto deadline = Clock::now() + kTimeToEnd;
  for (const Companion& each : std::views::values(companions_)) {
    if (each.pid == 0) continue;
    while (!has_ended(each.pid) && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    signal_group(each.pid, SIGKILL);
    waitpid(each.pid, nullptr, 0);
  }
}

void Companions::keep(const std::string& name, Start start) {
  add(name, std::move(start), Mode::kKept);
}

void Companions::run(const std::string& name, Start start) {
  add(name, std::move(start), Mode::kOnce);
}

void Companions::add(const std::string& name, Start start, Mode mode) {
  Companion& companion = companions_[name];
  const bool is_resting = companion.mode == Mode::kKept;
  companion.start = std::move(start);
  companion.mode = mode;
  companion.again = companion.pid != 0;
  if (companion.pid == 0 && !is_resting) launch(name, companion);
}

void Companions::launch(const std::string& name, Companion& companion) {
  const auto now = Clock::now();
  const bool ran_well = now - companion.since > 2 * kLongestRest;
  companion.rest =
      ran_well ? kShortestRest : std::clamp(companion.rest * 2, kShortestRest, kLongestRest);
  companion.since = now;
  const Result<pid_t> pid = companion.start();
  if (!pid) return log_.warn("{}: {}", name, pid.error().message);
  companion.pid = *pid;
  log_.event("program_started", {{"program", name}, {"pid", *pid}})
      .info("started {}, pid {}", name, *pid);
}

void Companions::stop(const std::string& name) {
  const auto found = companions_.find(name);
  if (found == companions_.end()) return;
  found->second.mode = Mode::kStopped;
  signal_group(found->second.pid, SIGTERM);
}

bool Companions::busy() const {
  return std::ranges::any_of(std::views::values(companions_), [](const Companion& each) {
    return each.mode == Mode::kOnce && each.pid != 0;
  });
}

void Companions::ended(pid_t pid, int status) {
  for (auto& [name, companion] : companions_) {
    if (companion.pid != pid) continue;
    companion.pid = 0;
    if (companion.mode == Mode::kKept || (companion.mode == Mode::kOnce && status != 0)) {
      log_.event("program_ended", {{"program", name}, {"pid", pid}})
          .warn("{}, pid {}, {}", name, pid, describe_exit(status));
    }
    if (std::exchange(companion.again, false) && companion.mode == Mode::kOnce)
      launch(name, companion);
  }
}

void Companions::tick() {
  for (auto& [name, companion] : companions_) {
    if (companion.mode == Mode::kKept && companion.pid == 0 &&
        Clock::now() >= companion.since + companion.rest) {
      launch(name, companion);
    }
  }
}

}  // namespace tripod::coordinator
