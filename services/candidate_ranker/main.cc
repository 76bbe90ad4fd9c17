// tripod-candidate-ranker: Bundle -> verified rule findings and ranked leads.
#include <memory>

#include "bus/worker.h"
#include "verdict/ranker.h"

namespace tripod {
namespace {

pb::TaskResult run(const verdict::Ranker& ranker, const pb::Task& task) {
  Result<pb::Ranking> ranking =
      task.has_rank() ? ranker.rank(task.rank().bundle()) : fail("the task is not one of ranking");
  pb::TaskResult result;
  if (ranking) {
    *result.mutable_ranking() = *std::move(ranking);
  } else {
    result.mutable_failure()->set_message(ranking.error().message);
  }
  return result;
}

Result<bus::Handlers> start(const pb::Settings& settings) {
  const auto ranker = std::make_shared<const verdict::Ranker>(
      TRIPOD_TRY(verdict::Ranker::load(settings.overrides(), settings.data_dir())));
  return bus::Handlers{.run = [ranker](const pb::Task& task, const bus::Ask&, const bus::Caller&) {
    return run(*ranker, task);
  }};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) { return tripod::bus::run_worker(argc, argv, tripod::start); }
