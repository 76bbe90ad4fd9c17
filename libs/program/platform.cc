#include "program/platform.h"

#include <cstring>

#include "base/split.h"

namespace tripod {
namespace embedded {
std::string_view platform_hierarchy();
std::string_view framework();
}  // namespace embedded

namespace program {

std::vector<std::string_view> PlatformClass::method_names() const { return split(methods, ','); }

// Bisects the table where it lies, so that a process pays only for the rows that it needs.
std::optional<PlatformClass> find_platform_class(std::string_view name) {
  std::string_view rows = embedded::platform_hierarchy();
  while (!rows.empty()) {
    const std::size_t end = std::min(rows.find('\n', rows.size() / 2), rows.size() - 1);
    const auto* newline = static_cast<const char*>(memrchr(rows.data(), '\n', end));
    const std::size_t start = newline == nullptr ? 0 : newline + 1 - rows.data();
    const std::string_view row = rows.substr(start, end - start);
    const auto order = name <=> row.substr(0, row.find('\t'));
    if (order == 0) {
      std::vector<std::string_view> cells = split(row, '\t');
      cells.resize(4);
      return PlatformClass{cells[1], split(cells[2], ','), cells[3]};
    }
    rows = order < 0 ? rows.substr(0, start) : rows.substr(end + 1);
  }
  return std::nullopt;
}

const pb::Framework& framework() {
  static const pb::Framework kFramework = [] {
    pb::Framework parsed;
    parsed.ParseFromString(std::string(embedded::framework()));
    return parsed;
  }();
  return kFramework;
}

}  // namespace program
}  // namespace tripod
