// The strings of compiled Lua. Games change its opcodes and headers, but every version keeps its
// constants as plain text after their length, so those are found without following the rest.
#include <algorithm>
#include <bit>

#include "base/byte_reader.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

constexpr std::size_t kVersionOffset = 4;
constexpr std::size_t kLeastBytes = 3;
constexpr std::uint8_t kShortTag = 4;
constexpr std::uint8_t kLongTag = 0x14;
constexpr std::uint32_t kFirstJitString = 5;

// A size_t, which has 4 or 8 bytes. No text starts with a zero.
std::uint64_t read_size(ByteReader& reader) {
  const std::uint32_t size = reader.u32();
  if (ByteReader ahead = reader; ahead.u32() == 0) reader = ahead;
  return size;
}

// The length of the string, if one starts here. Each version counts one byte more than its text.
std::uint64_t read_length(ByteReader& reader, std::uint8_t version) {
  if (const std::uint8_t tag = reader.u8(); tag != kShortTag && tag != kLongTag) return 0;
  if (version < 0x53) return read_size(reader) - 1;
  std::uint8_t digit = reader.u8();
  if (version == 0x53) return (digit == 0xff ? read_size(reader) : digit) - 1;
  // Digits of seven bits. The last is marked.
  std::uint64_t size = digit & 0x7f;
  for (int left = 4; left > 0 && digit < 0x80; --left) {
    digit = reader.u8();
    size = size << 7 | (digit & 0x7f);
  }
  return size - 1;
}

// How much of the start of `bytes` is UTF-8 without controls.
std::size_t text_size(Bytes bytes) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    const std::uint8_t c = bytes[at];
    const std::size_t width = c < 0x80 ? 1 : std::countl_one(c);
    const Bytes rest = bytes.subspan(at + 1);
    const bool is_control = c == 0x7f || (c < ' ' && c != '\t' && c != '\n' && c != '\r');
    if (is_control || (c >= 0x80 && (c < 0xc2 || c > 0xf4)) || width - 1 > rest.size() ||
        !std::ranges::all_of(rest.first(width - 1), [](auto more) { return more >> 6 == 2; }))
      break;
    at += width;
  }
  return at;
}

}  // namespace

void read_lua_bytecode(Script& script) {
  const Bytes all = script.bytes();
  const bool is_jit = all[2] == 'J';
  const std::uint8_t version = ByteReader(all, kVersionOffset).u8();
  script.set_format(is_jit ? "LuaJIT bytecode" : "Lua bytecode");
  for (std::size_t at = kVersionOffset + 1, text_end = 0; at < all.size(); ++at) {
    ByteReader reader(all, at);
    const std::uint64_t length =
        is_jit ? reader.uleb128() - kFirstJitString : read_length(reader, version);
    const std::size_t start = reader.offset();
    if (length < kLeastBytes || length > reader.remaining() || all[start] >> 6 == 2) continue;
    if (start >= text_end) text_end = start + text_size(all.subspan(start));
    if (start + length > text_end) continue;
    script.add_row("strings", script.intern(as_text(reader.take(length))), start, Role::kValue);
    at = reader.offset() - 1;
  }
}

}  // namespace tripod::scripts
