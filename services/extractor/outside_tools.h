// The disassemblers that the gauntlet runs: configs/tools.yaml, and the user's extractor.tools.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "proto/query.pb.h"
#include "proto/settings.pb.h"

namespace tripod::extractor {

// The built-in ones first. An error if one of the user's is incomplete or wrong.
Result<std::vector<pb::OutsideTool>> outside_tools(const pb::ExtractorSettings& settings);

// The path of the tool's program, or else what to install.
Result<std::string> find_program(const pb::OutsideTool& tool);

std::string how_to_install(const pb::OutsideTool& tool);

pb::ToolInfo info_of(const pb::OutsideTool& tool);

// Whether its command holds {`name`}.
bool uses(const pb::OutsideTool& tool, std::string_view name);

// `word` with each {name} of `values` replaced. What is put in is not read again.
std::string fill_in(std::string_view word, const std::map<std::string, std::string>& values);

}  // namespace tripod::extractor
