#include "archive/directory.h"

#include <algorithm>
#include <optional>

#include "base/byte_reader.h"
#include "base/limits.h"

namespace tripod::archive {
namespace {

constexpr std::uint32_t kCentralSignature = 0x02014b50;
constexpr std::uint32_t kLocatorSignature = 0x07064b50;
constexpr std::uint32_t kEnd64Signature = 0x06064b50;
constexpr std::size_t kCentralSize = 46;
constexpr std::size_t kEndSize = 22;
constexpr std::size_t kLocatorSize = 20;
constexpr std::uint16_t kZip64Extra = 1;
// Android looks 64 KiB back. Recovery looks further, but not through all of a large file.
constexpr std::size_t kMaxTrailingBytes = std::size_t{64} << 20;

struct EndRecord {
  std::uint64_t at = 0;
  std::uint64_t count = 0;
  std::uint64_t directory_size = 0;
  std::uint64_t directory_offset = 0;
  std::uint64_t shift = 0;  // Bytes put before the archive after its offsets were written.
  bool ends_file = false;
  bool odd_disks = false;
};

bool starts_directory(Bytes file, std::uint64_t offset) {
  return ByteReader(file, offset).u32() == kCentralSignature;
}

void read_zip64_end(Bytes file, EndRecord& end) {
  if (end.at < kLocatorSize) return;
  ByteReader locator(file, end.at - kLocatorSize);
  if (locator.u32() != kLocatorSignature) return;
  locator.skip(4);
  ByteReader record(file, locator.u64());
  if (record.u32() != kEnd64Signature) return;
  record.skip(28);
  end.count = record.u64();
  end.directory_size = record.u64();
  end.directory_offset = record.u64();
}

// The end record at `at`, if it leads to a directory.
std::optional<EndRecord> read_end(Bytes file, std::size_t at) {
  ByteReader reader(file, at + kEndSignature.size());
  EndRecord end{.at = at};
  const std::uint32_t disks = reader.u32();
  const std::uint16_t count_on_disk = reader.u16();
  end.count = reader.u16();
  end.directory_size = reader.u32();
  end.directory_offset = reader.u32();
  const std::uint16_t comment_size = reader.u16();
  if (!reader.ok()) return std::nullopt;
  end.ends_file = comment_size == reader.remaining();
  end.odd_disks = (disks != 0 && disks != kSeeZip64) || count_on_disk != end.count;
  if (count_on_disk == 0xffff || end.count == 0xffff || comment_size == 0xffff ||
      end.directory_size == kSeeZip64 || end.directory_offset == kSeeZip64) {
    read_zip64_end(file, end);
  }
  if (end.directory_offset >= at) return std::nullopt;
  if (starts_directory(file, end.directory_offset)) return end;

  // A shifted archive that does not end the file is a stored member of one that was cut short.
  if (end.directory_size > at - end.directory_offset ||
      (!end.ends_file && as_text(file).starts_with(kLocalSignature))) {
    return std::nullopt;
  }
  end.shift = at - end.directory_size - end.directory_offset;
  end.directory_offset += end.shift;
  return starts_directory(file, end.directory_offset) ? std::optional(end) : std::nullopt;
}

Result<EndRecord> find_end(Bytes file, std::string_view label, Notes& notes) {
  const std::size_t skipped = file.size() - std::min(file.size(), kMaxTrailingBytes);
  const std::string_view tail = as_text(file).substr(skipped);
  bool first = true;
  for (std::size_t limit = tail.size() - std::min(tail.size(), kEndSize - 1); limit > 0;) {
    const std::size_t at = tail.rfind(kEndSignature, limit - 1);
    if (at == std::string_view::npos) break;
    if (const auto end = read_end(file, skipped + at)) {
      if (!end->ends_file) {
        // Download sites and channel markers append to finished apps.
        notes.quirk("zip/trailing-bytes", label, "the end record does not end the file",
                    pb::recovered);
      } else if (!first) {
        notes.tampering("zip/false-end-record", label, "a false end record follows the real one",
                        pb::recovered);
      }
      return *end;
    }
    first = false;
    limit = at;
  }
  return fail("it has no directory, so it is truncated or damaged; fetch it again");
}

void read_zip64_extra(Bytes extras, Entry& entry) {
  for (ByteReader reader(extras); reader.remaining() >= 4;) {
    const std::uint16_t id = reader.u16();
    ByteReader field(reader.take(reader.u16()));
    if (id != kZip64Extra) continue;
    for (std::uint64_t* value : {&entry.size, &entry.compressed_size, &entry.offset}) {
      if (*value == kSeeZip64 && field.remaining() >= 8) *value = field.u64();
    }
    return;
  }
}

std::optional<Entry> read_entry(ByteReader& reader) {
  if (reader.u32() != kCentralSignature) return std::nullopt;
  Entry entry;
  reader.skip(4);
  entry.flags = reader.u16();
  entry.method = reader.u16();
  reader.skip(4);
  entry.crc = reader.u32();
  entry.compressed_size = reader.u32();
  entry.size = reader.u32();
  const std::uint16_t name_size = reader.u16();
  const std::uint16_t extras_size = reader.u16();
  const std::uint16_t comment_size = reader.u16();
  reader.skip(8);
  entry.offset = reader.u32();
  entry.name = as_text(reader.take(name_size));
  const Bytes extras = reader.take(extras_size);
  reader.skip(comment_size);
  if (!reader.ok()) return std::nullopt;
  if (entry.size == kSeeZip64 || entry.compressed_size == kSeeZip64 || entry.offset == kSeeZip64) {
    read_zip64_extra(extras, entry);
  }
  return entry;
}

void mark_overlaps(std::vector<Entry>& entries) {
  std::vector<Entry*> in_file_order;
  in_file_order.reserve(entries.size());
  for (Entry& entry : entries) in_file_order.push_back(&entry);
  if (!std::ranges::is_sorted(in_file_order, {}, &Entry::offset)) {
    std::ranges::stable_sort(in_file_order, {}, &Entry::offset);
  }
  for (std::size_t i = 1; i < in_file_order.size(); ++i) {
    Entry& entry = *in_file_order[i - 1];
    const std::uint64_t room = in_file_order[i]->offset - entry.offset;
    const std::uint64_t header = kLocalHeaderSize + entry.name.size();
    // The smaller size, since a feed may compress by a method that Android does not know.
    entry.overlaps =
        room < header || room - header < std::min(entry.extent(), entry.compressed_size);
  }
}

}  // namespace

Result<Directory> read_directory(Bytes file, std::string_view label, Notes& notes) {
  const EndRecord end = TRIPOD_TRY(find_end(file, label, notes));
  const auto too_many = [] { return fail("it has more than {} entries, the limit", kMaxEntries); };
  if (end.count > kMaxEntries) return too_many();

  Directory directory{
      .offset = end.directory_offset, .size = end.directory_size, .end_record = end.at};
  ByteReader reader(file.first(end.at), end.directory_offset);
  directory.entries.reserve(std::min(end.count, reader.remaining() / kCentralSize));
  while (auto entry = read_entry(reader)) {
    if (directory.entries.size() == kMaxEntries) return too_many();
    entry->offset += end.shift;
    if (directory.entries.size() >= end.count) {
      entry->view = end.count == 0 ? pb::recovered : pb::shadowed;
    }
    directory.entries.push_back(*entry);
  }
  if (directory.entries.empty()) return fail("its directory is damaged; fetch it again");

  if (directory.entries.size() != end.count) {
    const bool surplus = end.count != 0 && end.count < directory.entries.size();
    notes.tampering("zip/entry-count", label,
                    fmt::format("the end record counts {} entries and the directory holds {}",
                                end.count, directory.entries.size()),
                    surplus ? pb::shadowed : pb::recovered);
  }
  if (end.odd_disks) {
    notes.tampering("zip/disk-numbers", label, "the end record claims several disks");
  }
  if (end.shift != 0 || !as_text(file).starts_with(kLocalSignature)) {
    const std::uint64_t first = std::ranges::min(directory.entries, {}, &Entry::offset).offset;
    directory.prefix_size = std::min(first, directory.offset);
  }
  mark_overlaps(directory.entries);
  return directory;
}

}  // namespace tripod::archive
