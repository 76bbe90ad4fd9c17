// Bytes with an owner.
#pragma once

#include <memory>

#include "base/bytes.h"
#include "base/result.h"

namespace tripod {

// Bytes that stay where they are for as long as any copy of the Buffer lives.
class Buffer {
 public:
  Buffer() = default;

  // Owns nothing: `bytes` must outlive it.
  static Buffer borrow(Bytes bytes) { return {nullptr, bytes}; }

  // The whole of an open file, read-only.
  static Result<Buffer> map(int fd);

  // `size` bytes for the caller to fill through writable(). Memory is committed as it is written,
  // so a size that a file merely claims costs nothing.
  static Result<Buffer> allocate(std::size_t size);

  Bytes bytes() const { return bytes_; }
  // Only for a Buffer from allocate().
  std::span<std::uint8_t> writable() { return {static_cast<std::uint8_t*>(owner_.get()), size()}; }
  std::size_t size() const { return bytes_.size(); }

  // `part`, which lies within bytes(), under the same owner.
  Buffer share(Bytes part) const { return {owner_, part}; }

 private:
  Buffer(std::shared_ptr<void> owner, Bytes bytes) : owner_(std::move(owner)), bytes_(bytes) {}

  std::shared_ptr<void> owner_;
  Bytes bytes_;
};

}  // namespace tripod
