// Reading the rows of a table of test data.
#pragma once

#include <string>

#include "base/split.h"

namespace tripod::test {

// As split(), with parts that outlive `text`.
inline std::vector<std::string> fields(std::string_view text, char separator) {
  const std::vector<std::string_view> parts = split(text, separator);
  return {parts.begin(), parts.end()};
}

}  // namespace tripod::test
