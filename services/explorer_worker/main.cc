// tripod-explorer-worker: runs the Manifest Analyzer, the Explorers and the gauntlet's analysts.
#include "agent_main.h"
#include "agents/explorer.h"
#include "agents/gauntlet.h"
#include "agents/manifest_analyzer.h"

namespace tripod::agents {
namespace {

Work prepare(const Resources& resources) {
  const auto retriever = std::make_shared<const knowledge::Retriever>(resources.techniques);
  return [retriever](const Context& context, const pb::Task& task,
                     pb::TaskResult& result) -> Result<> {
    if (task.has_gauntlet()) return take_turn(context, *retriever, task.gauntlet(), result);
    if (task.has_manifest()) {
      *result.mutable_manifest() = TRIPOD_TRY(analyze_manifest(context, task.manifest()));
    } else {
      *result.mutable_explored() = TRIPOD_TRY(explore(context, *retriever, task.explore()));
    }
    return {};
  };
}

}  // namespace
}  // namespace tripod::agents

int main(int argc, char** argv) {
  return tripod::run_agent(argc, argv, tripod::agents::prepare, /*with_playbooks=*/true);
}
