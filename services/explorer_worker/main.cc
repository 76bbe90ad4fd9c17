// tripod-explorer-worker: runs the Manifest Analyzer and the Explorers.
#include <memory>

#include "agents/explorer.h"
#include "agents/manifest_analyzer.h"
#include "bus/worker.h"

namespace tripod {
namespace {

Result<bus::Handlers> start(const pb::Settings& settings) {
  const auto resources = TRIPOD_TRY(agents::Resources::load(settings.overrides()));
  const auto retriever = std::make_shared<const knowledge::Retriever>(resources->techniques);
  const auto work = [retriever](const agents::Context& context, const pb::Task& task,
                                pb::TaskResult& result) -> Result<> {
    if (task.has_manifest()) {
      *result.mutable_manifest() = TRIPOD_TRY(agents::analyze_manifest(context, task.manifest()));
    } else {
      *result.mutable_explored() =
          TRIPOD_TRY(agents::explore(context, *retriever, task.explore().thread()));
    }
    return {};
  };
  return bus::Handlers{.run = agents::task_handler(resources, work)};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) { return tripod::bus::run_worker(argc, argv, tripod::start); }
