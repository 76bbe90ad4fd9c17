// tripod-reviewer-worker: puts each claim to the verifier, and then to a model.
#include "agents/reviewer.h"
#include "bus/worker.h"

namespace tripod {
namespace {

Result<> work(const agents::Context& context, const pb::Task& task, pb::TaskResult& result) {
  *result.mutable_reviewed() = TRIPOD_TRY(agents::review(context, task.review().thread()));
  return {};
}

Result<bus::Handlers> start(const pb::Settings& settings) {
  const auto resources = TRIPOD_TRY(agents::Resources::load(settings.overrides()));
  return bus::Handlers{.run = agents::task_handler(resources, work)};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) { return tripod::bus::run_worker(argc, argv, tripod::start); }
