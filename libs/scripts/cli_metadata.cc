#include "scripts/cli_metadata.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/byte_reader.h"
#include "base/split.h"
#include "scripts/packed_number.h"

namespace tripod::scripts {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kMaxSections = 16;
constexpr std::size_t kMaxNameBytes = 256;
constexpr std::size_t kCliDirectory = 14;
constexpr std::uint8_t kExtraData = 0x40;  // Not in the standard, and set by obfuscators.

// A column is 2 or 4 bytes; an index into the strings, GUIDs or blobs; one of the coded indexes
// below; or, after a colon, an index into the table of that hexadecimal number.
constexpr auto kColumns = std::to_array<std::string_view>({
    "2 s g g g",
    "R s s",
    "4 s s T :4 :6",
    ":4",
    "2 s b",
    ":6",
    "4 2 2 s b :8",
    ":8",
    "2 2 s",
    ":2 T",
    "P s b",
    "2 C b",
    "A U b",
    "F b",
    "2 D b",
    "2 4 :2",
    "4 :4",
    "b",
    ":2 :14",
    ":14",
    "2 s T",
    ":2 :17",
    ":17",
    "2 s b",
    "2 :6 H",
    ":2 M M",
    "s",
    "b",
    "2 W s :1a",
    "4 :4",
    "4 4",
    "4",
    "4 2 2 2 2 4 b s s",
    "4",
    "4 4 4",
    "2 2 2 2 4 b s s b",
    "4 :23",
    "4 4 4 :23",
    "4 s b",
    "4 4 s s I",
    "4 4 s I",
    ":2 :2",
    "2 2 O s",
    "M b",
});

// A coded index, and the tables that it may lead into. 3f stands for none.
constexpr auto kCoded = std::to_array<std::pair<char, std::string_view>>({
    {'T', "2 1 1b"},
    {'C', "4 8 17"},
    {'A', "6 4 1 2 8 9 a 0 e 17 14 11 1a 1b 20 23 26 27 28 2a 2c 2b"},
    {'F', "4 8"},
    {'D', "2 6 20"},
    {'P', "2 1 1a 6 1b"},
    {'H', "14 17"},
    {'M', "6 a"},
    {'W', "4 6"},
    {'I', "26 23 27"},
    {'U', "3f 3f 6 a 3f"},
    {'R', "0 1a 23 1"},
    {'O', "2 6"},
});

Bytes from(Bytes bytes, std::uint64_t offset) {
  return bytes.subspan(std::min<std::uint64_t>(offset, bytes.size()));
}

std::string_view text_at(Bytes bytes, std::uint64_t offset) {
  return split_once(as_text(from(bytes, offset)).substr(0, kMaxNameBytes), "\0"sv).first;
}

}  // namespace

Result<std::optional<CliMetadata>> CliMetadata::parse(Bytes image) {
  ByteReader header(image, ByteReader(image, 0x3c).u32());
  if (as_text(header.take(4)) != "PE\0\0"sv) return std::nullopt;
  header.skip(2);
  const std::size_t sections = std::min<std::size_t>(header.u16(), kMaxSections);
  header.skip(12);
  const std::uint16_t optional_size = header.u16();
  header.skip(2);
  ByteReader optional(header.take(optional_size));
  optional.seek((optional.u16() == 0x20b ? 112 : 96) + (8 * kCliDirectory));
  CliMetadata metadata;
  for (std::size_t i = 0; i < sections; ++i) {
    ByteReader section(header.take(40), 12);
    const std::uint32_t address = section.u32();
    const std::uint32_t size = section.u32();
    const Bytes bytes = from(image, section.u32());
    metadata.sections_.push_back({address, bytes.first(std::min<std::size_t>(size, bytes.size()))});
  }
  const Bytes cli = metadata.at_address(optional.u32());
  const Bytes root = metadata.at_address(ByteReader(cli, 8).u32());
  if (!as_text(root).starts_with("BSJB")) return std::nullopt;
  TRIPOD_TRY(metadata.read_streams(root));
  return metadata;
}

Bytes CliMetadata::at_address(std::uint32_t address) const {
  for (const Section& section : sections_) {
    if (address >= section.address && address - section.address < section.bytes.size())
      return from(section.bytes, address - section.address);
  }
  return {};
}

Result<> CliMetadata::read_streams(Bytes root) {
  ByteReader reader(root, 12);
  reader.skip(std::uint64_t{reader.u32()} + 2);  // The version and the flags.
  Bytes tables;
  for (std::size_t left = std::min<std::size_t>(reader.u16(), kMaxSections); left > 0; --left) {
    ByteReader stream(root, reader.u32());
    const Bytes bytes = stream.take(reader.u32());
    const std::string_view name = text_at(root, reader.offset());
    reader.skip((name.size() + 4) / 4 * 4);
    if (name == "#~" || name == "#-") tables = bytes;
    if (name == "#Strings") names_ = bytes;
    if (name == "#US") literals_ = bytes;
  }
  TRIPOD_TRY(reader.check("the list of streams"));
  return read_tables(tables);
}

std::size_t CliMetadata::width_of(std::string_view column, std::uint8_t heap_sizes) const {
  if (column == "2" || column == "4") return column[0] - '0';
  if (const std::size_t heap = "sgb"sv.find(column); heap != std::string_view::npos)
    return (heap_sizes >> heap & 1) != 0 ? 4 : 2;
  const auto* coded = std::ranges::find(kCoded, column[0], [](auto pair) { return pair.first; });
  const auto targets = split(coded == kCoded.end() ? column.substr(1) : coded->second, ' ');
  const std::uint32_t most = 0xffffU >> std::bit_width(targets.size() - 1);
  const auto is_large = [&](std::string_view digits) {
    std::size_t table = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), table, 16);
    return tables_[table].rows > most;
  };
  return std::ranges::any_of(targets, is_large) ? 4 : 2;
}

Result<> CliMetadata::read_tables(Bytes stream) {
  ByteReader reader(stream, 6);
  const std::uint8_t heap_sizes = reader.u8();
  reader.skip(1);
  const std::uint64_t present = reader.u64();
  reader.skip(8);
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if ((present >> i & 1) != 0) tables_[i].rows = reader.u32();
  }
  reader.skip((heap_sizes & kExtraData) != 0 ? 4 : 0);
  for (std::size_t i = 0; i < kColumns.size(); ++i) {
    if (tables_[i].rows == 0) continue;
    std::size_t width = 0;
    for (const std::string_view column : split(kColumns[i], ' '))
      tables_[i].ends.push_back(width += width_of(column, heap_sizes));
    tables_[i].bytes = reader.array(tables_[i].rows, width);
  }
  return reader.check("the stream of tables");
}

std::uint32_t CliMetadata::cell(Table table, std::uint32_t row, std::size_t column) const {
  const Layout& layout = tables_[table];
  if (row == 0 || row > layout.rows) return 0;
  const std::size_t start = column == 0 ? 0 : layout.ends[column - 1];
  ByteReader reader(layout.bytes, (std::uint64_t{row - 1} * layout.ends.back()) + start);
  return layout.ends[column] - start == 2 ? reader.u16() : reader.u32();
}

std::string_view CliMetadata::name(Table table, std::uint32_t row, std::size_t column) const {
  return text_at(names_, cell(table, row, column));
}

Bytes CliMetadata::literal(std::uint64_t& offset) const {
  ByteReader reader(literals_, offset);
  const Bytes units = reader.take(read_packed(reader));
  offset = reader.offset();
  return units.first(units.size() / 2 * 2);
}

Bytes CliMetadata::code(std::uint32_t method) const {
  ByteReader body(at_address(cell(kMethodDef, method, 0)));
  const std::uint8_t head = body.u8();
  if ((head & 3) == 2) return body.take(head >> 2);
  const std::size_t words = body.u8() >> 4;
  body.skip(2);
  const std::uint32_t size = body.u32();
  body.seek(4 * words);
  return (head & 3) == 3 ? body.take(size) : Bytes();
}

}  // namespace tripod::scripts
