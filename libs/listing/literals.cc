#include "listing/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"

namespace tripod::listing {
namespace {

constexpr std::size_t kMaxNameBytes = 160;

constexpr auto kIdentifierBytes = [] {
  std::array<bool, 256> allowed = {};
  for (int byte = 0; byte < 128; ++byte) {
    const int letter = byte | 0x20;
    allowed[byte] = (letter >= 'a' && letter <= 'z') || (byte >= '0' && byte <= '9') ||
                    byte == '_' || byte == '$';
  }
  return allowed;
}();

template <class Number, class... Base>
void put_number(std::string& out, Number value, Base... base) {
  std::array<char, 32> text;
  out.append(text.data(), std::to_chars(text.begin(), text.end(), value, base...).ptr);
}

template <class Real>
void put_real(std::string& out, Real value, std::string_view box, std::string_view suffix) {
  if (!std::isfinite(value)) {
    out += box;
    out += std::isnan(value) ? ".NaN" : value > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY";
    return;
  }
  const std::size_t start = out.size();
  put_number(out, value);
  if (out.find_first_of(".e", start) == std::string::npos) out += ".0";
  out += suffix;
}

}  // namespace

void put_quoted(std::string& out, std::string_view raw, char mark, std::size_t max_bytes) {
  std::size_t size = std::min(raw.size(), max_bytes);
  for (int i = 0; i < 3 && size < raw.size() && is_continuation(raw[size]); ++i) --size;
  out += mark;
  const std::size_t start = out.size();
  bool is_plain = true;
  for (const char byte : raw.substr(0, size)) {
    if (byte == mark || byte == '\\') out += '\\';
    out += byte;
    is_plain = is_plain && byte >= ' ' && byte <= '~';
  }
  if (!is_plain) out.replace(start, std::string::npos, printable(out.substr(start)));
  out += mark;
  if (size < raw.size()) out += fmt::format("/* and {} more bytes */", raw.size() - size);
}

bool is_keyword(std::string_view word) {
  static constexpr auto kKeywords = std::to_array<std::string_view>(
      {"do",     "if",      "for",     "int",      "new",       "try",    "byte",
       "case",   "char",    "else",    "goto",     "long",      "null",   "this",
       "true",   "void",    "break",   "catch",    "class",     "false",  "float",
       "short",  "super",   "throw",   "while",    "double",    "return", "static",
       "switch", "boolean", "default", "continue", "instanceof"});
  return word.size() > 1 && std::ranges::any_of(kKeywords, [&](std::string_view keyword) {
           return keyword.size() == word.size() && keyword[0] == word[0] && keyword == word;
         });
}

void put_name(std::string& out, std::string_view raw) {
  const auto is_allowed = [](char byte) {
    return kIdentifierBytes[static_cast<std::uint8_t>(byte)];
  };
  if (!raw.empty() && raw.size() <= kMaxNameBytes && (raw[0] < '0' || raw[0] > '9') &&
      std::ranges::all_of(raw, is_allowed) && (raw[0] < 'a' || !is_keyword(raw))) {
    out += raw;
  } else {
    put_quoted(out, raw, '`', kMaxNameBytes);
  }
}

void put_integer(std::string& out, std::int64_t value) {
  // Large numbers that are not round are most often flags, masks and resource ids.
  const bool as_hex = value >= 0xffff && value % 100 != 0;
  if (as_hex) out += "0x";
  put_number(out, value, as_hex ? 16 : 10);
}

void put_constant(std::string& out, std::int64_t bits, bool is_wide, std::string_view type) {
  const char letter = type.empty() ? 'I' : type[0];
  if (is_wide && letter == 'D') {
    put_real(out, std::bit_cast<double>(bits), "Double", "");
  } else if (is_wide) {
    put_integer(out, bits);
    out += 'L';
  } else if (letter == 'F') {
    put_real(out, std::bit_cast<float>(static_cast<std::int32_t>(bits)), "Float", "f");
  } else if ((letter == 'L' || letter == '[') && bits == 0) {
    out += "null";
  } else if (letter == 'Z' && (bits == 0 || bits == 1)) {
    out += bits == 0 ? "false" : "true";
  } else if (letter == 'C' && bits > 0 && bits < 0x80) {
    put_quoted(out, std::string(1, static_cast<char>(bits)), '\'', 1);
  } else if (letter == 'C' && bits >= 0 && bits <= 0xffff) {
    out += fmt::format("'\\u{:04x}'", bits);
  } else {
    put_integer(out, bits);
  }
}

}  // namespace tripod::listing
