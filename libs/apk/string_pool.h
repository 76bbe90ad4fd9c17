// The string pools of binary XML and resources.arsc.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "apk/chunk.h"
#include "apk/file_notes.h"

namespace tripod::apk {

// Strings are decoded when asked for, so junk that nothing refers to costs nothing.
class StringPool {
 public:
  // The chunk's bytes must outlive the pool.
  static Result<StringPool> parse(const Chunk& chunk, FileNotes notes);

  // Valid UTF-8, for as long as the pool lives, even if it is moved. Absent if it is damaged.
  std::optional<std::string_view> at(std::uint32_t index);

 private:
  explicit StringPool(FileNotes notes) : notes_(std::move(notes)) {}
  std::optional<std::string> decode_utf8(ByteReader reader);
  std::optional<std::string> decode_utf16(ByteReader reader);
  bool spend(std::size_t size);

  FileNotes notes_;
  Bytes offsets_;
  Bytes strings_;
  bool utf8_ = false;
  // Strings can overlap, so a small pool could decode to any amount of text.
  std::uint64_t allowance_ = 0;
  std::unordered_map<std::uint32_t, std::optional<std::string>> decoded_;
};

}  // namespace tripod::apk
