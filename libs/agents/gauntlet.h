// The turns of the gauntlet: see docs/models.md.
#pragma once

#include "agents/analyst.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// Sets `result` to the table after one turn, or to a failure if a tool that is needed is missing.
Result<> take_turn(const Context& context, const knowledge::Retriever& retriever,
                   pb::GauntletTask task, pb::TaskResult& result);

// Reads the best leads in the tool's listing, and adds what it finds and the verifier passes.
Result<> discover(const Analyst& analyst, const knowledge::Retriever& retriever,
                  pb::GauntletTask& task);

// Votes on each claim that cites code of the tool's kind, but for its own.
Result<> challenge(const Analyst& analyst, pb::GauntletTask& task);

// Says in the report what a tool did not do.
void add_gap(const pb::ToolInfo& tool, std::string reason, pb::Gauntlet& table);

}  // namespace tripod::agents
