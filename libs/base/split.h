// Cutting text at a separator.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace tripod {

// What stands before and after the first `mark`; all of `text` and nothing, if there is none.
inline std::pair<std::string_view, std::string_view> split_once(std::string_view text,
                                                                std::string_view mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  return {text.substr(0, at), text.substr(std::min(at + mark.size(), text.size()))};
}

// Empty text has no parts, and a final separator starts none.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto [part, rest] = split_once(text, {&separator, 1});
    parts.push_back(part);
    text = rest;
  }
  return parts;
}

}  // namespace tripod
