#include "scripts/hermes_file.h"

#include "base/byte_reader.h"

namespace tripod::scripts {
namespace {

constexpr std::uint32_t kOldestVersion = 56;  // Older strings have another layout.
constexpr std::uint32_t kBigIntsVersion = 87;
constexpr std::uint32_t kLoopDepthVersion = 98;
constexpr std::size_t kHeaderBytes = 128;
constexpr std::size_t kFunctionCountOffset = 40;
constexpr std::uint32_t kLongString = 0xff;
constexpr std::uint8_t kOverflowed = 1 << 5;

std::size_t function_width(const HermesFile& file) { return file.has_shapes() ? 12 : 16; }

constexpr std::uint32_t low(std::uint32_t word, unsigned bits) { return word & ((1U << bits) - 1); }

}  // namespace

Result<HermesFile> HermesFile::parse(Bytes file) {
  HermesFile tables{file};
  ByteReader header(file, 8);
  tables.version = header.u32();
  header.seek(kFunctionCountOffset);
  tables.function_count = header.u32();
  const std::uint32_t kinds = header.u32();
  const std::uint32_t identifiers = header.u32();
  tables.string_count = header.u32();
  const std::uint32_t long_count = header.u32();
  const std::uint32_t storage_size = header.u32();
  header.skip(tables.version >= kBigIntsVersion ? 16 : 8);  // BigInts and regular expressions.
  TRIPOD_TRY(header.check("the header"));
  if (tables.version < kOldestVersion) return fail("its version is older than {}", kOldestVersion);

  ByteReader body(file, kHeaderBytes);
  const auto table = [&](std::uint32_t count, std::size_t width) {
    body.skip(-body.offset() % 4);
    return body.array(count, width);
  };
  tables.functions = table(tables.function_count, function_width(tables));
  table(kinds, 4);
  table(identifiers, 4);
  tables.strings = table(tables.string_count, 4);
  tables.long_strings = table(long_count, 8);
  tables.storage = table(storage_size, 1);
  TRIPOD_TRY(body.check("the table of strings"));
  tables.elements = table(header.u32(), 1);
  tables.keys = table(header.u32(), 1);
  if (tables.has_shapes()) {
    tables.values = tables.elements;
    tables.shapes = table(header.u32(), 8);
  } else {
    tables.values = table(header.u32(), 1);
  }
  return tables;
}

std::optional<HermesFile::Text> HermesFile::text(std::uint32_t id) const {
  if (id >= string_count) return std::nullopt;
  const std::uint32_t entry = ByteReader(strings, std::uint64_t{id} * 4).u32();
  const bool is_utf16 = (entry & 1) != 0;
  std::uint64_t offset = low(entry >> 1, 23);
  std::uint64_t length = entry >> 24;
  if (length == kLongString) {
    ByteReader row(long_strings, offset * 8);
    offset = row.u32();
    length = row.u32();
    if (!row.ok()) return std::nullopt;
  }
  ByteReader reader(storage, offset);
  const Bytes units = reader.array(length, is_utf16 ? 2 : 1);
  return reader.ok() ? std::optional(Text{units, is_utf16}) : std::nullopt;
}

std::optional<HermesFile::Function> HermesFile::function(std::uint32_t id) const {
  if (id >= function_count) return std::nullopt;
  const Bytes small = functions.subspan(id * function_width(*this), function_width(*this));
  ByteReader words(small);
  const bool has_loop_depth = version >= kLoopDepthVersion;
  std::uint64_t offset = low(words.u32(), 25);
  const std::uint32_t second = words.u32();
  std::uint32_t size = low(second, has_loop_depth ? 14 : 15);
  std::uint32_t name = has_loop_depth ? low(second >> 14, 8) : second >> 15;
  if ((small.back() & kOverflowed) != 0) {
    const std::uint64_t high = has_shapes() ? name : low(words.u32(), 25);
    ByteReader large(file, high << (has_loop_depth ? 24 : 16) | offset);
    offset = large.u32();
    large.skip(has_loop_depth ? 8 : 4);
    size = large.u32();
    name = large.u32();
    if (!large.ok()) return std::nullopt;
  }
  ByteReader reader(file, offset);
  const Bytes code = reader.take(size);
  return reader.ok() ? std::optional(Function{name, code}) : std::nullopt;
}

}  // namespace tripod::scripts
