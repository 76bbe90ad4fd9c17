#include "agents/gauntlet.h"

#include <algorithm>

#include "agents/alias.h"
#include "base/native_sample.h"
#include "verdict/tool_check.h"

namespace tripod::agents {
namespace {

bool has_code_for(const pb::ToolInfo& tool, const pb::GauntletTask& task) {
  const auto is_read = [&tool](const auto& place) { return verdict::reads(tool, place.method()); };
  return std::ranges::any_of(task.table().claims(),
                             [&](const pb::Gauntlet::Claim& claim) {
                               return std::ranges::any_of(verdict::cited_code(claim.finding()),
                                                          is_read);
                             }) ||
         std::ranges::any_of(task.leads(), [&](const pb::Lead& lead) {
           return std::ranges::any_of(lead.methods(), is_read);
         });
}

Result<> muster(const std::vector<pb::ToolInfo>& tools, pb::GauntletTask& task) {
  for (const bool native : {false, true}) {
    pb::ToolInfo any;
    any.set_native(native);
    if (!has_code_for(any, task)) continue;
    const int before = task.table().tools_size();
    for (const pb::ToolInfo& tool : tools) {
      if (tool.native() != native) continue;
      task.mutable_table()->add_tools(tool.name());
    }
    if (task.table().tools_size() == before) {
      return fail("extractor.tools leaves no tool that reads {} code", native ? "native" : "DEX");
    }
  }
  return {};
}

// The turn's tool, which may have gone since the muster.
Result<pb::ToolInfo> find_tool(const std::vector<pb::ToolInfo>& tools, const std::string& name) {
  const auto tool = std::ranges::find(tools, name, &pb::ToolInfo::name);
  if (tool == tools.end()) return fail("{} is no longer among extractor.tools", name);
  return *tool;
}

}  // namespace

void add_gap(const pb::ToolInfo& tool, std::string reason, pb::Gauntlet& table) {
  const auto is_same = [&](const pb::Gap& gap) {
    return gap.where() == tool.name() && gap.reason() == reason;
  };
  if (std::ranges::any_of(table.gaps(), is_same)) return;
  pb::Gap& gap = *table.add_gaps();
  gap.set_where(tool.name());
  gap.set_reason(std::move(reason));
}

Result<> take_turn(const Context& context, const knowledge::Retriever& retriever,
                   pb::GauntletTask task, pb::TaskResult& result) {
  const auto refuse = [&result](const Error& error) {
    result.mutable_failure()->set_cause(pb::Failure::setup);
    result.mutable_failure()->set_message("the gauntlet cannot run: " + error.message);
    return Result<>();
  };
  const std::vector<pb::ToolInfo> tools = TRIPOD_TRY(verdict::tools_of(context.ask));
  const bool is_muster = task.round() == pb::GauntletTask::muster;
  if (const Result<> ready = is_muster ? muster(tools, task) : Result<>(); !ready) {
    return refuse(ready.error());
  }
  // A tool that fails on every sample would otherwise pass for one that abstains on this.
  for (const pb::ToolInfo& each : tools) {
    if (std::ranges::count(task.table().tools(), each.name()) == 0) continue;
    const std::string problem = TRIPOD_TRY(verdict::problem_of(each, context.ask));
    if (!problem.empty()) return refuse({each.name() + ": " + problem});
  }
  if (is_muster) {
    *result.mutable_gauntlet() = task.table();
    return {};
  }
  const Result<pb::ToolInfo> tool = find_tool(tools, task.tool());
  if (!tool) return refuse(tool.error());
  const Alias alias(task.own_package());
  alias.swap(task);
  const verdict::Ask ask = alias.around(context.ask);
  const Context aliased{context.resources, context.model, ask, is_native(task.bundle().sample())};
  const Analyst analyst(aliased, *tool);
  TRIPOD_TRY(task.round() == pb::GauntletTask::discovery ? discover(analyst, retriever, task)
                                                         : challenge(analyst, task));
  *result.mutable_gauntlet() = alias.swapped(task.table());
  return {};
}

}  // namespace tripod::agents
