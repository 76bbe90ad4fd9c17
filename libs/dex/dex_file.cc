#include "dex/dex_file.h"

#include <algorithm>
#include <charconv>

namespace tripod::dex {
namespace {

constexpr std::uint32_t kHeaderSize = 0x70;
constexpr std::uint32_t kContainerHeaderSize = 0x78;
constexpr unsigned kContainerVersion = 41;
constexpr std::uint32_t kEndianTag = 0x12345678;
constexpr std::size_t kMaxFilesInContainer = 1024;
constexpr std::uint16_t kCallSiteSection = 7;
constexpr std::uint16_t kMethodHandleSection = 8;
constexpr std::size_t kMaxMapItems = 64;

bool android_accepts(unsigned version) { return version == 35 || (version >= 37 && version <= 41); }

}  // namespace

std::vector<DexFile> DexFile::open(Bytes bytes, const std::string& name, Notes& notes) {
  std::vector<DexFile> files;
  std::size_t start = 0;
  std::size_t end = 0;
  do {
    const std::string part = files.empty() ? name : fmt::format("{}#{}", name, files.size() + 1);
    Result<DexFile> file = files.size() < kMaxFilesInContainer
                               ? read_header(bytes, start, part, notes)
                               : fail("too many DEX files in one container");
    if (!file) {
      notes.major_gap("broken-dex", part, file.error().message);
      return files;
    }
    if (files.empty() && file->version_ >= kContainerVersion) {
      end = std::min<std::size_t>(ByteReader(bytes, kHeaderSize).u32(), bytes.size());
    }
    start += file->own_bytes_.size();
    files.push_back(*std::move(file));
  } while (start < end);
  if (start < bytes.size()) {
    notes.quirk("dex/trailing-bytes", name,
                fmt::format("{} bytes follow the end of the DEX file", bytes.size() - start));
  }
  return files;
}

Result<DexFile> DexFile::read_header(Bytes data, std::size_t start, std::string name,
                                     Notes& notes) {
  DexFile file;
  file.name_ = std::move(name);
  file.data_ = data;
  ByteReader header(data, start);
  const std::string_view magic = as_text(header.take(8));
  header.skip(24);  // The checksum and the SHA-1.
  std::size_t size = header.u32();
  const std::uint32_t header_size = header.u32();
  const std::uint32_t endian_tag = header.u32();
  header.skip(8);  // Link data.
  file.map_offset_ = header.u32();
  ByteReader tables(header.take(56));
  TRIPOD_TRY(header.check("the DEX header"));
  if (!magic.starts_with("dex\n")) return fail("not a DEX file");

  std::from_chars(magic.data() + 4, magic.data() + 7, file.version_);
  if (!android_accepts(file.version_)) {
    // A number just above those that we know is a newer Android, not an attack on us.
    const bool newer = file.version_ > kContainerVersion && file.version_ < 60;
    (notes.*(newer ? &Notes::quirk : &Notes::tampering))(
        "dex/version", file.name_, fmt::format("version {}", magic.substr(4, 3)), pb::recovered);
  }
  const bool in_container = file.version_ >= kContainerVersion;
  const bool size_fits = size >= kHeaderSize && size <= data.size() - start;
  if (header_size != (in_container ? kContainerHeaderSize : kHeaderSize) ||
      endian_tag != kEndianTag || !size_fits) {
    notes.tampering("dex/header", file.name_, "a size or the byte order in the header is wrong",
                    pb::recovered);
  }
  if (!size_fits) size = data.size() - start;
  file.own_bytes_ = data.subspan(start, size);

  const auto read = [&](Table table, std::uint32_t width, std::string_view what) {
    file.tables_[static_cast<std::size_t>(table)] = file.read_rows(tables, width, what, notes);
  };
  read(Table::kString, 4, "string");
  read(Table::kType, 4, "type");
  read(Table::kProto, 12, "prototype");
  read(Table::kField, 8, "field");
  read(Table::kMethod, 8, "method");
  file.classes_ = file.read_rows(tables, 32, "class", notes);
  file.find_later_tables(notes);
  return file;
}

DexFile::Rows DexFile::read_rows(ByteReader& header, std::uint32_t width, std::string_view what,
                                 Notes& notes) const {
  const std::uint32_t count = header.u32();
  ByteReader reader(data_, header.u32());
  const Bytes bytes = reader.array(count, width);
  if (count == 0 || reader.ok()) return {bytes, count, width};
  notes.major_gap(
      "broken-dex", name_,
      fmt::format("the {} table claims {} rows, which the file cannot hold", what, count));
  return {};
}

// Call sites and method handles came after the header was fixed, and only the map locates them.
void DexFile::find_later_tables(Notes& notes) {
  ByteReader map(data_, map_offset_);
  const std::size_t count = map_offset_ == 0 ? 0 : std::min<std::size_t>(map.u32(), kMaxMapItems);
  for (std::size_t i = 0; i < count && map.ok(); ++i) {
    const std::uint16_t section = map.u16();
    map.skip(2);
    ByteReader place(map.take(8));
    if (section == kCallSiteSection) {
      tables_[static_cast<std::size_t>(Table::kCallSite)] = read_rows(place, 4, "call site", notes);
    } else if (section == kMethodHandleSection) {
      tables_[static_cast<std::size_t>(Table::kHandle)] = read_rows(place, 8, "handle", notes);
    }
  }
}

std::string_view DexFile::string(std::uint32_t index) const {
  if (index >= count(Table::kString)) return {};
  ByteReader reader(data_, row(Table::kString, index).u32());
  const std::uint64_t units = reader.uleb128();
  const std::string_view longest = as_text(reader.take(std::min(3 * units, reader.remaining())));
  return longest.substr(0, longest.find('\0'));
}

Bytes DexFile::type_list(std::uint32_t offset) const {
  if (offset == 0) return {};
  ByteReader reader(data_, offset);
  return reader.array(reader.u32(), 2);
}

ProtoRef DexFile::proto(std::uint32_t index) const {
  ByteReader reader = row(Table::kProto, index);
  reader.skip(4);  // The shorty.
  return {reader.u32(), type_list(reader.u32())};
}

ClassDef DexFile::class_def(std::uint32_t index) const {
  ByteReader reader = classes_.row(index);
  ClassDef def{reader.u32(), reader.u32(), reader.u32(), type_list(reader.u32())};
  reader.skip(4);  // The source file's name.
  def.annotations_offset = reader.u32();
  def.data_offset = reader.u32();
  def.static_values_offset = reader.u32();
  return def;
}

}  // namespace tripod::dex
