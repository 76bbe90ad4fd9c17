#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/utf8.h"

namespace tripod {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  // 0 if the bytes are no character.
};

Character decode_one(std::string_view raw) {
  const auto lead = static_cast<std::uint8_t>(raw[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > raw.size()) return {};
  char32_t code = lead & (0x7fU >> size);
  for (const char byte : raw.substr(1, size - 1)) {
    if (!is_continuation(byte)) return {};
    code = code << 6 | (byte & 0x3f);
  }
  const char32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  const bool modified_nul = size == 2 && code == 0;
  if ((code < least && !modified_nul) || code > 0x10ffff) return {};
  return {code, size};
}

Character decode(std::string_view raw) {
  const Character high = decode_one(raw);
  if (high.code < 0xd800 || high.code > 0xdbff || raw.size() == high.size) return high;
  const Character low = decode_one(raw.substr(high.size));
  if (low.code < 0xdc00 || low.code > 0xdfff) return high;
  return {0x10000 + ((high.code - 0xd800) << 10) + (low.code - 0xdc00), high.size + low.size};
}

void encode(char32_t code, std::string& out) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(tail == 0 ? code : (0xff80U >> tail) | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

bool is_hidden(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
  return code < 0x20 || within(0x7f, 0x9f) || code == 0xad || code == 0x61c || code == 0x180e ||
         within(0x200b, 0x200f) || within(0x2028, 0x202e) || within(0x2060, 0x206f) ||
         code == 0xfeff || within(0xfff9, 0xfffb) || within(0xe0000, 0xe007f);
}

void escape(char32_t code, std::string& out) {
  const auto number = static_cast<std::uint32_t>(code);
  if (code == '\n' || code == '\r' || code == '\t') {
    out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
  } else {
    out += code > 0xffff ? fmt::format("\\U{:08x}", number) : fmt::format("\\u{:04x}", number);
  }
}

std::string convert(std::string_view raw, bool escape_hidden) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  const auto plain =
      static_cast<std::size_t>(std::ranges::find_if_not(raw, is_plain) - raw.begin());
  std::string out(raw.substr(0, plain));
  raw.remove_prefix(plain);
  while (!raw.empty()) {
    const auto [code, size] = decode(raw);
    if (size == 0) {
      out += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(raw[0]));
    } else if ((code >= 0xd800 && code <= 0xdfff) || (escape_hidden && is_hidden(code))) {
      escape(code, out);
    } else {
      encode(code, out);
    }
    raw.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

}  // namespace

std::string to_utf8(std::string_view raw) { return convert(raw, false); }

std::string printable(std::string_view raw) { return convert(raw, true); }

std::string shorten(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && is_continuation(text[max_bytes])) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

std::string hex(Bytes bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

}  // namespace tripod
