// floor APK: hashes the file and inflates its DEX entries, which is the least that any analyser
// must do. Speeds are given as multiples of its CPU time.
//
// It does not use libs/archive, so that work on Tripod cannot move the yardstick.
#include <fcntl.h>
#include <libdeflate.h>

#include <memory>

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "base/file.h"
#include "base/hash.h"

namespace tripod {
namespace {

Result<> inflate(Bytes apk, std::uint32_t header_at, std::uint32_t stored_size,
                 std::uint32_t size) {
  ByteReader header(apk, header_at + 26);
  const std::uint16_t name_size = header.u16();
  header.skip(name_size + header.u16());
  const Bytes stored = header.take(stored_size);
  const auto out = std::make_unique_for_overwrite<char[]>(size);
  libdeflate_decompressor* inflater = libdeflate_alloc_decompressor();
  const auto result = libdeflate_deflate_decompress(inflater, stored.data(), stored.size(),
                                                    out.get(), size, nullptr);
  libdeflate_free_decompressor(inflater);
  if (result != LIBDEFLATE_SUCCESS) return fail("a DEX entry does not inflate");
  return {};
}

Result<> run(const char* path) {
  const Buffer file = TRIPOD_TRY(Buffer::map(TRIPOD_TRY(open_file(path, O_RDONLY)).get()));
  const std::size_t end_at = as_text(file.bytes()).rfind("PK\5\6");
  if (end_at == std::string_view::npos) return fail("{} is not a ZIP archive", path);
  ByteReader directory(file.bytes(), ByteReader(file.bytes(), end_at + 16).u32());
  std::uint64_t dex_bytes = 0;
  while (as_text(directory.take(4)) == "PK\1\2") {
    directory.skip(6);
    const std::uint16_t method = directory.u16();
    directory.skip(8);
    const std::uint32_t stored_size = directory.u32();
    const std::uint32_t size = directory.u32();
    const std::uint16_t name_size = directory.u16();
    const std::uint16_t extra_size = directory.u16();
    const std::uint16_t comment_size = directory.u16();
    directory.skip(8);
    const std::uint32_t header_at = directory.u32();
    const std::string_view name = as_text(directory.take(name_size));
    directory.skip(extra_size + comment_size);
    if (!name.starts_with("classes") || !name.ends_with(".dex")) continue;
    if (method != 0) TRIPOD_TRY(inflate(file.bytes(), header_at, stored_size, size));
    dex_bytes += size;
  }
  fmt::print("{} {}\n", sha256(file.bytes()), dex_bytes);
  return {};
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) {
  const auto done = argc == 2 ? tripod::run(argv[1]) : tripod::fail("usage: floor APK");
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 2;
}
