// Network and payment indicators in an app's strings.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flow/decoded_strings.h"
#include "program/hierarchy.h"

namespace tripod::extract {

struct IndicatorUse {
  std::string type;  // url, domain, ip, endpoint, phone, bot-token, webhook, wallet
  std::string value;
  program::MethodId method;
  std::uint32_t offset;
};

// A string that the instruction at `offset` is known to yield, though it is no constant of the DEX
// file: a resource, or the initial value of a field.
struct LoadedString {
  program::MethodId method;
  std::uint32_t offset;
  std::string text;
};

// From the program's string constants, `decoded` and `loaded`. Sorted by type and value.
// If `matters` is given, a constant counts only if it holds for some method that loads it.
std::vector<IndicatorUse> find_indicators(
    const program::Hierarchy& hierarchy, const flow::DecodedStrings& decoded,
    std::span<const LoadedString> loaded, Notes& notes,
    const std::function<bool(program::MethodId)>& matters = {});

}  // namespace tripod::extract
