// tripod-summarizer: makes every Report, with a model or without.
#include "agent_main.h"
#include "agents/summarizer.h"

namespace tripod::agents {
namespace {

Work prepare(const Resources& /*resources*/) {
  return [](const Context& context, const pb::Task& task, pb::TaskResult& result) -> Result<> {
    *result.mutable_report() = TRIPOD_TRY(summarize(context, task.summarize()));
    return {};
  };
}

}  // namespace
}  // namespace tripod::agents

int main(int argc, char** argv) { return tripod::run_agent(argc, argv, tripod::agents::prepare); }
