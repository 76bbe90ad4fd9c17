// tripod-reviewer-worker: puts each claim to the verifier, and then to a model.
#include "agent_main.h"
#include "agents/reviewer.h"

namespace tripod::agents {
namespace {

Work prepare(const Resources& /*resources*/) {
  return [](const Context& context, const pb::Task& task, pb::TaskResult& result) -> Result<> {
    *result.mutable_reviewed() = TRIPOD_TRY(review(context, task.review().thread()));
    return {};
  };
}

}  // namespace
}  // namespace tripod::agents

int main(int argc, char** argv) { return tripod::run_agent(argc, argv, tripod::agents::prepare); }
