// ASCII character classes and word lists, for the indicator scanners.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tripod::extract {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + 32) : c; }

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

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
