// measure COMMAND...: runs it with its output discarded, and prints the CPU seconds of it and of
// every process that it left behind, the seconds until it returned, and the peak KiB of the
// largest.
//
// This is not done in Python, whose own size the kernel would count into each child's peak.
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <chrono>

#include "base/process.h"

namespace tripod {
namespace {

double seconds(timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

Result<> measure(const std::vector<std::string>& command) {
  if (command.empty()) return fail("usage: measure COMMAND...");
  // A daemon that outlives the command becomes our child, and so is counted.
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return fail_errno("prctl");
  const auto start = std::chrono::steady_clock::now();
  const Result<> ended = wait_for(TRIPOD_TRY(spawn(command, {.descriptors = {-1, -1, 2}})));
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  while (wait(nullptr) > 0) {
  }
  if (!ended) return fail("{} {}", command[0], ended.error().message);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  fmt::print("{} {} {}\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), wall.count(),
             usage.ru_maxrss);
  return {};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) {
  const auto done = tripod::measure({argv + 1, argv + argc});
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 2;
}
