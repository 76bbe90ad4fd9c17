#include "apk/string_pool.h"

#include "base/text.h"
#include "base/utf8.h"

namespace tripod::apk {
namespace {

constexpr std::uint32_t kUtf8Flag = 1 << 8;
constexpr std::uint32_t kNoString = 0xffffffff;
// A UTF-8 pool's lengths have 15 bits, and aapt let longer ones wrap.
constexpr std::size_t kLengthWrap = 0x8000;

std::size_t read_length8(ByteReader& reader) {
  const std::size_t first = reader.u8();
  return first < 0x80 ? first : (first & 0x7f) << 8 | reader.u8();
}

std::size_t utf16_units(std::string_view utf8) {
  std::size_t units = 0;
  for (const unsigned char byte : utf8)
    units += !is_continuation(static_cast<char>(byte)) + (byte >= 0xf0);
  return units;
}

}  // namespace

Result<StringPool> StringPool::parse(const Chunk& chunk, FileNotes notes) {
  ByteReader header = chunk.header();
  const std::uint64_t count = header.u32();
  const std::uint32_t style_count = header.u32();
  const std::uint32_t flags = header.u32();
  const std::uint32_t strings_start = header.u32();
  const std::uint32_t styles_start = header.u32();
  TRIPOD_TRY(header.check("the string pool's header"));
  if (count != 0 && strings_start >= chunk.bytes.size()) {
    return fail("the strings start outside their pool");
  }

  StringPool pool(std::move(notes));
  if (count == 0) return pool;
  pool.utf8_ = (flags & kUtf8Flag) != 0;
  pool.offsets_ = chunk.body().first(std::min(4 * count, chunk.body().size()));
  pool.strings_ = chunk.bytes.subspan(strings_start);
  pool.allowance_ = 4 * chunk.bytes.size() + 4096;
  if (chunk.header_size + 4 * count > strings_start) {
    pool.notes_.tampering("pool/false-count", fmt::format("{} strings do not fit the pool", count),
                          4 * count > chunk.body().size() ? pb::recovered : pb::device);
  }
  if (style_count == 0 && styles_start != 0) {
    // Resource shrinkers drop the styles and leave their offset.
    pool.notes_.quirk("pool/styles-start", "the pool has no styles, yet says where they start",
                      styles_start >= chunk.bytes.size() ? pb::recovered : pb::device);
  }
  if (style_count == 0 && pool.strings_.back() != 0) {
    pool.notes_.tampering("pool/unterminated", "the pool does not end with zero", pb::recovered);
  }
  return pool;
}

std::optional<std::string_view> StringPool::at(std::uint32_t index) {
  if (index == kNoString) return std::nullopt;
  const auto bad_string = [&] {
    notes_.quirk("pool/bad-string", fmt::format("string {} is missing or damaged", index));
  };
  if (index >= offsets_.size() / 4) {
    bad_string();
    return std::nullopt;
  }
  // By offset, since aapt lets equal strings share their bytes.
  const std::uint32_t offset = ByteReader(offsets_, std::uint64_t{4} * index).u32();
  const auto [place, is_new] = decoded_.try_emplace(offset);
  if (is_new) {
    place->second = utf8_ ? decode_utf8(ByteReader(strings_, offset))
                          : decode_utf16(ByteReader(strings_, offset & ~1U));
    if (!place->second) bad_string();
  }
  return place->second;
}

std::optional<std::string> StringPool::decode_utf8(ByteReader reader) {
  const std::size_t units = read_length8(reader);
  std::size_t size = read_length8(reader);
  const std::string_view rest = as_text(reader.take(reader.remaining()));
  while (size < rest.size() && rest[size] != '\0' && size < allowance_) size += kLengthWrap;
  if (!spend(std::min(size, rest.size())) || size >= rest.size()) return std::nullopt;
  const std::string_view raw = rest.substr(0, size);
  if (utf16_units(raw) % kLengthWrap != units) {
    notes_.quirk("pool/false-length", "a string's two lengths disagree");
  }
  return to_utf8(raw);
}

std::optional<std::string> StringPool::decode_utf16(ByteReader reader) {
  std::size_t units = reader.u16();
  if (units >= 0x8000) units = (units & 0x7fff) << 16 | reader.u16();
  ByteReader content(reader.array(units, 2));
  if (reader.u16() != 0 || !reader.ok() || !spend(2 * units)) return std::nullopt;
  std::string text;
  text.reserve(units);
  while (content.remaining() > 0) append_unit(text, content.u16());
  return to_utf8(text);
}

bool StringPool::spend(std::size_t size) {
  if (size < allowance_) {
    allowance_ -= size;
    return true;
  }
  if (std::exchange(allowance_, 0) != 0) {
    notes_.major_gap("limit", "overlapping strings decode to far more than their pool holds");
  }
  return false;
}

}  // namespace tripod::apk
