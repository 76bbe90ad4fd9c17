#include "verdict/own_package.h"

#include <algorithm>
#include <array>

#include "base/launcher.h"

namespace tripod::verdict {
namespace {

constexpr auto kPlatform = std::to_array<std::string_view>(
    {"android.", "androidx.", "dalvik.", "java.", "javax.", "kotlin.", "org.apache.", "org.json."});

// The whole segments that both start with, each with its dot.
std::string_view shared_prefix(std::string_view a, std::string_view b) {
  a = a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin());
  return a.substr(0, a.rfind('.') + 1);  // npos + 1 is 0.
}

bool names_a_vendor(std::string_view prefix) { return std::ranges::count(prefix, '.') >= 2; }

}  // namespace

std::string own_package(const pb::App& app) {
  const auto& components = app.components();
  if (components.empty()) return {};
  const auto launcher = std::ranges::find_if(components, is_launcher);
  const std::string& anchor = (launcher == components.end() ? components[0] : *launcher).name();
  std::string_view prefix = shared_prefix(anchor, anchor);
  const auto widen_to = [&prefix](const std::string& name) {
    if (const std::string_view shared = shared_prefix(prefix, name); names_a_vendor(shared)) {
      prefix = shared;
    }
  };
  widen_to(app.application_class());
  for (const pb::Component& component : components) widen_to(component.name());

  const auto starts = [prefix](std::string_view start) { return prefix.starts_with(start); };
  const bool is_plain =
      prefix.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos;
  const bool overlaps_alias = starts("own.") || prefix.find(".own.") != std::string_view::npos;
  if (!names_a_vendor(prefix) || !is_plain || overlaps_alias || starts(".") ||
      prefix.find("..") != std::string_view::npos || std::ranges::any_of(kPlatform, starts)) {
    return {};
  }
  prefix.remove_suffix(1);
  return std::string(prefix);
}

}  // namespace tripod::verdict
