// A ZIP's central directory, walked as Android's libziparchive walks it.
#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/notes.h"
#include "base/result.h"

namespace tripod::archive {

inline constexpr std::string_view kLocalSignature = "PK\3\4";
inline constexpr std::string_view kEndSignature = "PK\5\6";
inline constexpr std::size_t kLocalHeaderSize = 30;
inline constexpr std::uint16_t kStored = 0;
inline constexpr std::uint16_t kDeflated = 8;
// A 32-bit field with this value is continued in a ZIP64 record.
inline constexpr std::uint32_t kSeeZip64 = 0xffffffff;

struct Entry {
  std::string_view name;     // Any bytes at all. Never a path to write to.
  std::uint64_t offset = 0;  // Of the local header, in the file.
  std::uint64_t compressed_size = 0;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  std::uint16_t method = kStored;
  std::uint16_t flags = 0;
  pb::View view = pb::device;
  bool overlaps = false;  // Its data runs into the next entry.

  bool marked_encrypted() const { return (flags & 1) != 0; }
  bool is_folder() const { return size == 0 && name.ends_with('/'); }
  // Android copies `size` bytes of whatever is not deflated.
  std::uint64_t extent() const { return method == kDeflated ? compressed_size : size; }
};

struct Directory {
  std::vector<Entry> entries;
  std::uint64_t prefix_size = 0;  // Bytes before the first entry, if the file starts with none.
  std::uint64_t offset = 0;       // Of the first central record.
  std::uint64_t size = 0;
  std::uint64_t end_record = 0;
};

// The entries refer to `file`. `label` goes before each file name in `notes`.
Result<Directory> read_directory(Bytes file, std::string_view label, Notes& notes);

}  // namespace tripod::archive
