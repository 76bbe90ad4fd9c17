// Network and payment indicators in an app's strings.
#pragma once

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
std::vector<IndicatorUse> find_indicators(const program::Hierarchy& hierarchy,
                                          const flow::DecodedStrings& decoded,
                                          std::span<const LoadedString> loaded, Notes& notes);

}  // namespace tripod::extract
