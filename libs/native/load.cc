#include "native/load.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "native/readers.h"

namespace tripod::native {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::size_t kSmallestHeader = 52;
constexpr std::size_t kPeHeaderPlace = 0x3c;
// A Java class has the same magic, and there its version, which is at least 45.
constexpr std::uint8_t kMaxSlices = 30;
constexpr std::uint64_t kMaxInitializers = 1 << 16;

Image unreadable(Bytes file, Format format, const Error& error) {
  Image image{.file = file, .format = format, .kind = "program"};
  image.mapped = image.data = {{.size = file.size(), .content = file}};
  image.unread_logic = "its headers cannot be read: " + error.message;
  return image;
}

Image read(Bytes file, Format format) {
  Image image{.file = file, .format = format};
  const Result<> done = format == Format::kElf  ? read_elf(image)
                        : format == Format::kPe ? read_pe(image)
                                                : read_macho(image);
  if (!done) return unreadable(file, format, done.error());
  arrange(image.code, file);
  arrange(image.data, file);
  std::ranges::stable_sort(image.import_slots, {}, &Pointer::slot);
  return image;
}

}  // namespace

void arrange(std::vector<Region>& regions, Bytes file) {
  std::ranges::stable_sort(regions, {}, &Region::address);
  Address end = 0;
  // Neighbours may map the same page of the file.
  std::uint64_t room = 2 * file.size();
  std::vector<Region> kept;
  for (Region region : regions) {
    if (region.address < end) {
      region.content = clip(region.content, end - region.address, UINT64_MAX);
      region.address = end;
    }
    region.content = clip(region.content, 0, std::min(room, UINT64_MAX - region.address));
    if (region.content.empty()) continue;
    room -= region.content.size();
    end = region.address + region.content.size();
    kept.push_back(region);
  }
  regions = std::move(kept);
}

void add_initializers(Image& image, Address table, std::uint64_t size) {
  for (std::uint64_t i = 0; i < std::min(size / image.word, kMaxInitializers); ++i) {
    if (const auto target = image.pointer_at(table + i * image.word))
      image.initializers.push_back(*target);
  }
}

std::optional<Format> format_of(Bytes file) {
  const std::string_view text = as_text(file);
  if (file.size() < kSmallestHeader) return std::nullopt;
  if (text.starts_with("\177ELF")) return Format::kElf;
  if (text.starts_with("MZ")) {
    const Bytes signature = clip(file, ByteReader(file, kPeHeaderPlace).u32(), 4);
    return as_text(signature) == "PE\0\0"sv ? std::optional(Format::kPe) : std::nullopt;
  }
  for (const auto magic :
       {"\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xfe\xed\xfa\xce", "\xfe\xed\xfa\xcf"}) {
    if (text.starts_with(magic)) return Format::kMachO;
  }
  const bool is_fat =
      text.starts_with("\xca\xfe\xba\xbe\0\0\0"sv) || text.starts_with("\xca\xfe\xba\xbf\0\0\0"sv);
  return is_fat && file[7] > 0 && file[7] <= kMaxSlices ? std::optional(Format::kMachO)
                                                        : std::nullopt;
}

std::vector<Image> load(Bytes file, Format format) {
  const auto slices = format == Format::kMachO ? macho_slices(file) : std::vector{file};
  if (!slices) return {unreadable(file, format, slices.error())};
  std::vector<Image> images;
  for (const Bytes slice : *slices) images.push_back(read(slice, format));
  return images;
}

}  // namespace tripod::native
