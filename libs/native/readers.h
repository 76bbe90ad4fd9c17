// What the readers of the three formats share. Only they include LLVM's headers.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

#include "native/load.h"

namespace tripod::native {

// Tables may overlap, so a small file could otherwise declare billions of entries.
inline constexpr std::size_t kMaxSymbols = 2'000'000;

Result<> read_elf(Image& image);
Result<> read_pe(Image& image);
Result<> read_macho(Image& image);
// `file` itself, unless it is fat.
Result<std::vector<Bytes>> macho_slices(Bytes file);

inline llvm::MemoryBufferRef buffer_of(Bytes file) { return {as_text(file), ""}; }

template <class T>
Result<T> checked(llvm::Expected<T> expected) {
  if (!expected) return fail("{}", llvm::toString(expected.takeError()));
  return std::move(*expected);
}

inline Result<> checked(llvm::Error error) {
  if (error) return fail("{}", llvm::toString(std::move(error)));
  return {};
}

// As much of that range as `bytes` has.
inline Bytes clip(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset >= bytes.size()) return {};
  return bytes.subspan(offset, std::min<std::uint64_t>(size, bytes.size() - offset));
}

// For types that need no alignment, as LLVM's records are.
template <class Record>
std::span<const Record> records(Bytes bytes) {
  static_assert(alignof(Record) == 1);
  return {reinterpret_cast<const Record*>(bytes.data()), bytes.size() / sizeof(Record)};
}

// The text at `offset` in a table of strings.
inline std::string_view name_in(Bytes table, std::uint64_t offset) {
  const std::string_view text = as_text(clip(table, offset, 4096));
  return text.substr(0, text.find('\0'));
}

inline void tolerate(Image& image, std::string_view table, const Result<>& read) {
  if (!read) image.damage.push_back(fmt::format("{}: {}", table, read.error().message));
}

// Sorts `regions`, and drops what would make them overlap or hold more than the file does.
void arrange(std::vector<Region>& regions, Bytes file);

// Adds the pointers in a table of `size` bytes to the initializers.
void add_initializers(Image& image, Address table, std::uint64_t size);

}  // namespace tripod::native
