#include "tools/mcp/tool.h"

#include <algorithm>
#include <charconv>

namespace tripod::mcp {
namespace {

constexpr std::uint32_t kDefaultLimit = 20;
constexpr std::uint32_t kMaxLimit = 200;

}  // namespace

Parameter sample_parameter() {
  return {"sample", "The sample's SHA-256, or enough of its first digits", true};
}

Parameter origin_parameter() {
  return {"origin", "An app or DEX inside the sample, as the report's children name it"};
}

std::vector<Parameter> paged(std::vector<Parameter> parameters) {
  parameters.push_back({"cursor", "From the end of the page before"});
  parameters.push_back({"limit", fmt::format("Items on a page: {} by default, and at most {}",
                                             kDefaultLimit, kMaxLimit)});
  return parameters;
}

Result<std::uint32_t> start_of(const pb::ToolArguments& arguments) {
  const std::string& cursor = arguments.cursor();
  std::uint32_t start = 0;
  const auto [end, error] = std::from_chars(cursor.data(), cursor.data() + cursor.size(), start);
  if (cursor.empty() || (error == std::errc() && *end == '\0')) return start;
  return fail("this tool did not give that cursor");
}

std::uint32_t limit_of(const pb::ToolArguments& arguments) {
  return arguments.limit() == 0 ? kDefaultLimit : std::min(arguments.limit(), kMaxLimit);
}

}  // namespace tripod::mcp
