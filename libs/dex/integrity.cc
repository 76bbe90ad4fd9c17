#include "dex/integrity.h"

#include <libdeflate.h>

#include <algorithm>
#include <set>

namespace tripod::dex {
namespace {

bool checksum_matches(const DexFile& file) {
  ByteReader reader(file.own_bytes(), 8);
  const std::uint32_t stored = reader.u32();
  const Bytes summed = reader.take(reader.remaining());
  return libdeflate_adler32(1, summed.data(), summed.size()) == stored;
}

bool is_known_section(std::uint16_t type) {
  return type <= 8 || (type >= 0x1000 && type <= 0x1003) || (type >= 0x2000 && type <= 0x2006) ||
         type == 0xf000;
}

Result<> check_map(const DexFile& file) {
  if (file.map_offset() == 0) return fail("there is no map list");
  ByteReader reader(file.data(), file.map_offset());
  ByteReader items(reader.array(reader.u32(), 12));
  TRIPOD_TRY(reader.check("the map list"));
  std::set<std::uint16_t> seen;
  for (std::uint32_t last = 0; items.remaining() > 0;) {
    const std::uint16_t type = items.u16();
    items.skip(6);
    const std::uint32_t offset = items.u32();
    if (!is_known_section(type)) return fail("the map list has unknown section {:#06x}", type);
    if (!seen.insert(type).second) return fail("the map list has section {:#06x} twice", type);
    if (offset < std::exchange(last, offset)) return fail("the map list is out of order");
  }
  return {};
}

bool is_modified_utf8(std::string_view text) {
  ByteReader reader(as_bytes(text));
  const auto continuation = [&] { return reader.u8() ^ 0x80U; };  // Below 0x40 if it is one.
  while (reader.remaining() > 0) {
    const std::uint32_t lead = reader.u8();
    if (lead < 0x80) continue;
    if (lead < 0xc0 || lead >= 0xf0) return false;
    const std::uint32_t second = continuation();
    if (second >= 0x40) return false;
    const std::uint32_t code = (lead & 0x1f) << 6 | second;
    if (lead < 0xe0 ? code != 0 && code < 0x80 : code < 0x20 || continuation() >= 0x40)
      return false;
  }
  return true;
}

Result<> check_strings(const DexFile& file) {
  std::size_t total = 0;
  for (std::uint32_t index = 0; index < file.count(Table::kString); ++index) {
    const std::string_view text = file.string(index);
    total += text.size();
    if (total > file.data().size()) return fail("its strings overlap");
    unsigned char bits = 0;
    for (const char byte : text) bits |= static_cast<unsigned char>(byte);
    if (bits >= 0x80 && !is_modified_utf8(text)) return fail("string {} is badly encoded", index);
  }
  return {};
}

}  // namespace

void check_integrity(const DexFile& file, Notes& notes) {
  if (!checksum_matches(file)) {
    notes.quirk("dex/checksum", file.name(), "the Adler-32 checksum does not match");
  }
  if (const Result<> map = check_map(file); !map) {
    notes.tampering("dex/map", file.name(), map.error().message, pb::recovered);
  }
  if (const Result<> strings = check_strings(file); !strings) {
    notes.tampering("dex/string", file.name(), strings.error().message, pb::recovered);
  }
}

}  // namespace tripod::dex
