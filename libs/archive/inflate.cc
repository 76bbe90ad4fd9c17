#include "archive/inflate.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <limits>

namespace tripod::archive {
namespace {

uInt clamped(std::size_t size) {
  return static_cast<uInt>(std::min<std::size_t>(size, std::numeric_limits<uInt>::max()));
}

}  // namespace

Result<Inflated> inflate(Bytes stream, std::size_t size) {
  if (size == 0) return Inflated{};
  Buffer buffer = TRIPOD_TRY(Buffer::allocate(size));
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decoder(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decoder) return fail("out of memory");
  std::size_t written = 0;
  const libdeflate_result result = libdeflate_deflate_decompress(
      decoder.get(), stream.data(), stream.size(), buffer.writable().data(), size, &written);
  if (result == LIBDEFLATE_SUCCESS) {
    return Inflated{buffer.share(buffer.bytes().first(written)), written == size};
  }
  // libdeflate is all or nothing. Android uses zlib, which yields what comes before a fault.
  if (inflate_start(stream, buffer.writable()).size() < size) {
    return fail("the compressed data is damaged");
  }
  return Inflated{std::move(buffer), false};
}

Bytes inflate_start(Bytes stream, std::span<std::uint8_t> output) {
  z_stream state{};
  if (inflateInit2(&state, -MAX_WBITS) != Z_OK) return {};
  state.next_in = stream.data();
  state.avail_in = clamped(stream.size());
  state.next_out = output.data();
  state.avail_out = clamped(output.size());
  ::inflate(&state, Z_FINISH);
  const Bytes written = output.first(state.total_out);
  inflateEnd(&state);
  return written;
}

}  // namespace tripod::archive
