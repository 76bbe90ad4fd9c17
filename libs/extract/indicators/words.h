// Words and lists of them, for the indicator scanners.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/ascii.h"
#include "base/lower_case.h"

namespace tripod::extract {

inline bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether `accept` takes any of the non-empty pieces between `separators`.
template <class Accept>
bool any_piece(std::string_view text, std::string_view separators, Accept accept) {
  while (!text.empty()) {
    // string_view's own search calls memchr for every character.
    const std::string_view piece(text.begin(), std::ranges::find_first_of(text, separators));
    if (!piece.empty() && accept(piece)) return true;
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
  }
  return false;
}

// `list` is separated by spaces.
inline bool is_listed(std::string_view word, std::string_view list) {
  return any_piece(list, " ", [&](std::string_view listed) { return listed == word; });
}

}  // namespace tripod::extract
