#include "coordinator/foreman.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/process.h"
#include "base/split.h"
#include "base/text.h"
#include "jobs/versions.h"

namespace tripod::coordinator {
namespace {

struct Stage {
  std::string_view name;
  std::string_view program;
};

constexpr std::array<Stage, kStageCount> kStages = {
    Stage{"extractor", jobs::kExtractor}, Stage{"ranker", jobs::kRanker},
    Stage{"explorer", jobs::kExplorer}, Stage{"reviewer", jobs::kReviewer},
    Stage{"summarizer", jobs::kSummarizer}};

Stage find_stage(std::string_view text, std::string_view Stage::* part) {
  const auto* found = std::ranges::find(kStages, text, part);
  return found == kStages.end() ? Stage() : *found;
}

}  // namespace

std::string_view stage_of(std::string_view program) {
  return find_stage(program, &Stage::program).name;
}

std::string_view known_program(std::string_view program) {
  return find_stage(program, &Stage::program).program;
}

Result<std::vector<std::string_view>> programs_of(const pb::ClusterSettings& cluster) {
  std::vector<std::string_view> programs;
  for (std::string list : cluster.stages()) {
    std::erase(list, ' ');
    for (const std::string_view name : split(list, ',')) {
      if (name == "none") continue;
      const std::string_view program = find_stage(name, &Stage::name).program;
      if (program.empty()) {
        return fail(
            "'{}' is not a stage; they are extractor, ranker, explorer, reviewer and summarizer",
            printable(name));
      }
      if (std::ranges::count(programs, program) == 0) programs.push_back(program);
    }
  }
  return programs;
}

std::uint32_t attempts_allowed(const pb::DaemonSettings& settings, std::string_view why) {
  // SIGKILL comes from an operator or from the kernel, and is seldom the fault of the task it hits.
  constexpr std::uint32_t kKillsPerAttempt = 4;
  return settings.max_attempts() * (why.ends_with(describe_exit(SIGKILL)) ? kKillsPerAttempt : 1);
}

std::uint32_t parallel_samples(const pb::DaemonSettings& settings) {
  constexpr int kMost = 8;
  if (settings.parallel_samples() != 0) return settings.parallel_samples();
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores), kMost)
                                                         : kMost;
}

}  // namespace tripod::coordinator
