// The one bounds-checked reader under every parser.
#pragma once

#include <bit>
#include <cstring>

#include "base/bytes.h"
#include "base/result.h"

namespace tripod {

static_assert(std::endian::native == std::endian::little);

// A little-endian cursor over untrusted bytes, which must outlive it.
//
// A read past the end yields zero or an empty view, as does every read after it, and the reader
// remembers where that happened. So a parser reads a whole record and then asks once. A loop whose
// count comes from the file must test ok(), or take its bytes with array() first.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes, std::uint64_t start = 0) : bytes_(bytes) { seek(start); }

  std::uint8_t u8() { return load<std::uint8_t>(); }
  std::uint16_t u16() { return load<std::uint16_t>(); }
  std::uint32_t u32() { return load<std::uint32_t>(); }
  std::uint64_t u64() { return load<std::uint64_t>(); }

  // At most five bytes, as ART reads it: excess bits in the last are dropped.
  std::uint32_t uleb128() {
    std::uint32_t value = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
      const std::uint32_t byte = u8();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  std::int32_t sleb128() {
    const std::size_t start = at_;
    const std::uint32_t value = uleb128();
    const std::size_t bits = 7 * (at_ - start);
    const std::size_t spare = bits == 0 || bits > 32 ? 0 : 32 - bits;
    return static_cast<std::int32_t>(value << spare) >> spare;
  }

  Bytes take(std::uint64_t size) {
    if (size > remaining()) return stop(at_);
    return bytes_.subspan(std::exchange(at_, at_ + size), size);
  }

  // The file chooses `count`, so multiplying first could wrap.
  Bytes array(std::uint64_t count, std::size_t width) {
    return count > remaining() / width ? stop(at_) : take(count * width);
  }

  void skip(std::uint64_t size) { take(size); }

  void seek(std::uint64_t offset) {
    if (offset > bytes_.size()) stop(offset);
    if (ok_) at_ = offset;
  }

  std::size_t offset() const { return at_; }
  std::size_t remaining() const { return bytes_.size() - at_; }
  bool ok() const { return ok_; }

  // An error such as "the class table is cut short at offset 0x70" if any read has failed.
  Result<> check(std::string_view what) const {
    if (ok_) return {};
    return fail("{} is cut short at offset {:#x}", what, failed_at_);
  }

 private:
  template <class T>
  T load() {
    T value = 0;
    if (sizeof value > remaining()) [[unlikely]] {
      stop(at_);
      return 0;
    }
    std::memcpy(&value, bytes_.data() + at_, sizeof value);
    at_ += sizeof value;
    return value;
  }

  Bytes stop(std::uint64_t offset) {
    if (std::exchange(ok_, false)) failed_at_ = offset;
    at_ = bytes_.size();
    return {};
  }

  Bytes bytes_;
  std::size_t at_ = 0;
  std::uint64_t failed_at_ = 0;
  bool ok_ = true;
};

}  // namespace tripod
