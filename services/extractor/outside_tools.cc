#include "extractor/outside_tools.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/split.h"
#include "base/text.h"

namespace tripod::embedded {
std::string_view built_in_tools();
}

namespace tripod::extractor {
namespace {

using pb::OutsideTool;

constexpr std::size_t kMaxNameBytes = 32;
constexpr std::size_t kMaxTools = 12;

Result<> check(const OutsideTool& tool) {
  if (tool.code() == OutsideTool::no_code) return fail("say which code it reads: dex or native");
  if (tool.command().empty()) return fail("it has no command");
  if (tool.command(0).find('/') != std::string::npos && !tool.command(0).starts_with('/')) {
    return fail("its program must be a name in PATH, or an absolute path");
  }
  if (!uses(tool, "file")) return fail("its command must hold {{file}}");
  const bool is_native = tool.code() == OutsideTool::native;
  for (const char* name : {is_native ? "class" : "start", is_native ? "class_name" : "end"}) {
    if (uses(tool, name)) {
      return fail("{} code has no {{{}}}", OutsideTool::Code_Name(tool.code()), name);
    }
  }
  if (tool.listing() != OutsideTool::text &&
      (tool.listing() == OutsideTool::addressed) != is_native) {
    return fail("the listing '{}' is not one of {} code", OutsideTool::Listing_Name(tool.listing()),
                OutsideTool::Code_Name(tool.code()));
  }
  for (const std::string& path : tool.reads()) {
    if (!path.starts_with('/')) return fail("reads: '{}' is not absolute", printable(path));
  }
  for (const std::string& line : tool.environment()) {
    if (line.find('=') == line.npos) {
      return fail("environment: '{}' is not NAME=value", printable(line));
    }
  }
  return {};
}

// Prompts and reports hold it as it is.
bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes && std::ranges::all_of(name, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_';
  });
}

}  // namespace

Result<std::vector<OutsideTool>> outside_tools(const pb::ExtractorSettings& settings) {
  const std::string_view packed = embedded::built_in_tools();
  pb::ExtractorSettings built_in;
  built_in.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  std::vector<OutsideTool> tools(built_in.tools().begin(), built_in.tools().end());
  std::set<std::string_view> names;
  for (const OutsideTool& given : settings.tools()) {
    if (!is_name(given.name()) || !names.insert(given.name()).second) {
      return fail("extractor.tools: each needs a name of its own, of letters, digits, - and _");
    }
    auto tool = std::ranges::find(tools, given.name(), &OutsideTool::name);
    if (tool == tools.end()) tool = tools.emplace(tool);
    if (!given.command().empty()) tool->clear_command();
    if (!given.thumb_arguments().empty()) tool->clear_thumb_arguments();
    tool->MergeFrom(given);
    if (const Result<> sound = check(*tool); !sound) {
      return fail("extractor.tools: {}: {}", given.name(), sound.error().message);
    }
  }
  std::erase_if(tools, [](const OutsideTool& tool) { return tool.disabled(); });
  if (tools.size() > kMaxTools) return fail("extractor.tools: the most is {}", kMaxTools);
  return tools;
}

Result<std::string> find_program(const OutsideTool& tool) {
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path == nullptr ? "/usr/bin" : path, ':')) {
    const std::filesystem::path program = std::filesystem::path(folder) / tool.command(0);
    std::error_code absent;
    if (program.is_absolute() && is_regular_file(program, absent) &&
        access(program.c_str(), X_OK) == 0) {
      return program.native();
    }
  }
  return fail("the program {} was not found: {}, or change extractor.tools",
              printable(tool.command(0)), how_to_install(tool));
}

std::string how_to_install(const OutsideTool& tool) {
  return tool.package().empty() ? "install it"
                                : fmt::format("run 'apt install {}'", printable(tool.package()));
}

pb::ToolInfo info_of(const OutsideTool& tool) {
  pb::ToolInfo info;
  info.set_name(tool.name());
  info.set_native(tool.code() == OutsideTool::native);
  info.set_has_addresses(tool.listing() != OutsideTool::text);
  if (const auto program = find_program(tool); !program) info.set_problem(program.error().message);
  return info;
}

bool uses(const OutsideTool& tool, std::string_view name) {
  return std::ranges::any_of(tool.command(), [mark = fmt::format("{{{}}}", name)](auto& word) {
    return word.find(mark) != std::string::npos;
  });
}

std::string fill_in(std::string_view word, const std::map<std::string, std::string>& values) {
  std::string filled;
  while (!word.empty()) {
    const auto [name, rest] = split_once(word.substr(1), "}");
    const bool is_mark = word.starts_with('{') && name.size() + 1 < word.size();
    const auto value = is_mark ? values.find(std::string(name)) : values.end();
    filled += value == values.end() ? word.substr(0, 1) : std::string_view(value->second);
    word = value == values.end() ? word.substr(1) : rest;
  }
  return filled;
}

}  // namespace tripod::extractor
