// The tools that `tripod mcp` serves.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/session.h"
#include "proto/mcp.pb.h"

namespace tripod::mcp {

struct Parameter {
  std::string name;  // A field of ToolArguments.
  std::string help;
  bool required = false;
  std::vector<std::string> choices;
};

struct Page {
  std::string sample_text;  // Whatever a sample may have written. It is fenced.
  std::string own_text;
  std::string next;  // The cursor of the next page; empty on the last.
};

struct Tool {
  std::string name;
  std::string help;
  std::vector<Parameter> parameters;
  // On any thread. An Error goes to the model, which can then do better.
  std::function<Result<Page>(client::Session&, const pb::ToolArguments&)> run;
  bool writes = false;
};

Parameter sample_parameter();
Parameter origin_parameter();
// `parameters`, and then `cursor` and `limit`.
std::vector<Parameter> paged(std::vector<Parameter> parameters);

// The cursor of a tool that pages by position.
Result<std::uint32_t> start_of(const pb::ToolArguments& arguments);
std::uint32_t limit_of(const pb::ToolArguments& arguments);

void add_code_tools(std::vector<Tool>& tools);
void add_record_tools(std::vector<Tool>& tools);
Result<> add_reference_tools(const pb::Settings& settings, std::vector<Tool>& tools);

}  // namespace tripod::mcp
