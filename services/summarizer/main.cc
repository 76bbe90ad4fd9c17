// tripod-summarizer: makes every Report, with a model or without.
#include "agents/summarizer.h"
#include "bus/worker.h"

namespace tripod {
namespace {

Result<> work(const agents::Context& context, const pb::Task& task, pb::TaskResult& result) {
  *result.mutable_report() = TRIPOD_TRY(agents::summarize(context, task.summarize()));
  return {};
}

Result<bus::Handlers> start(const pb::Settings& settings) {
  const auto resources = TRIPOD_TRY(agents::Resources::load(settings.overrides()));
  return bus::Handlers{.run = agents::task_handler(resources, work)};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) { return tripod::bus::run_worker(argc, argv, tripod::start); }
