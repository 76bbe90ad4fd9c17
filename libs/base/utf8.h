// Single bytes and units of UTF-8. See text.h for whole texts.
#pragma once

#include <cstdint>
#include <string>

namespace tripod {

// Whether `byte` goes on with a character, so that text must not be cut before it.
constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// Appends one unit of UTF-16. Surrogates are encoded singly, for to_utf8() to join.
inline void append_unit(std::string& text, std::uint16_t unit) {
  if (unit >= 0x800) text += static_cast<char>(0xe0 | unit >> 12);
  if (unit >= 0x80) text += static_cast<char>((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
  text += static_cast<char>(unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
}

}  // namespace tripod
