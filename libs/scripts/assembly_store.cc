// Finds .NET assemblies: a DLL, or those that .NET for Android has compressed and put in a store.
// A store's index differs in each version, so the assemblies are found by their own first bytes.
#include <lz4.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "scripts/readers.h"

namespace tripod::scripts {
namespace {

constexpr std::string_view kStore = "XABA";
constexpr std::string_view kCompressed = "XALZ";
constexpr std::string_view kPlain = "MZ\x90";
constexpr std::uint64_t kMostGrowth = 8;
constexpr std::uint64_t kFreeBytes = 1 << 20;
constexpr std::uint64_t kMaxUnpackedBytes = 256 << 20;
constexpr std::uint64_t kStepsForAssembly = 4096;

class Store {
 public:
  explicit Store(Script& script)
      : script_(script),
        room_(std::min(kMaxUnpackedBytes, kFreeBytes + (kMostGrowth * script.bytes().size()))) {}

  Result<> add(Bytes image) {
    if (!script_.spend(kStepsForAssembly)) return {};
    if (as_text(image).starts_with(kCompressed)) image = TRIPOD_TRY(unpack(image));
    const Result<bool> added = add_assembly(script_, image);
    found_ += !added || *added ? 1 : 0;
    return added.map([](bool) {});
  }

  std::size_t found() const { return found_; }

 private:
  // Empty if the bytes only happen to start like a compressed assembly.
  Result<Bytes> unpack(Bytes packed) {
    ByteReader header(packed, 8);
    const std::uint32_t size = header.u32();
    const std::string_view block =
        as_text(header.take(std::min<std::size_t>(header.remaining(), INT32_MAX)));
    // The block's own length is in the index, so it is read until it has given `room` bytes.
    const auto unpack_into = [&](std::span<std::uint8_t> room) {
      const auto wanted = static_cast<int>(room.size());
      return LZ4_decompress_safe_partial(block.data(), reinterpret_cast<char*>(room.data()),
                                         static_cast<int>(block.size()), wanted, wanted) == wanted;
    };
    std::array<std::uint8_t, 2> head = {};
    if (!header.ok() || !unpack_into(head) || as_text(head) != "MZ") return Bytes();
    ++found_;
    if (size > room_) return fail("its assemblies unpack to more than the limit");
    room_ -= size;
    Buffer image = TRIPOD_TRY(Buffer::allocate(size));
    if (!unpack_into(image.writable())) return fail("a compressed assembly is damaged");
    return script_.keep(std::move(image));
  }

  Script& script_;
  std::uint64_t room_;
  std::size_t found_ = 0;
};

}  // namespace

Result<> read_assemblies(Script& script) {
  const std::string_view all = as_text(script.bytes());
  const bool is_one = all.starts_with("MZ") || all.starts_with(kCompressed);
  Store store(script);
  Result<> whole = is_one ? store.add(script.bytes()) : Result<>();
  for (const std::string_view start : {kCompressed, kPlain}) {
    for (std::size_t at = all.find(start); !is_one && at != std::string_view::npos;
         at = all.find(start, at + 1)) {
      const Result<> added = store.add(script.bytes().subspan(at));
      if (whole) whole = added;
    }
  }
  const bool is_marked = all.starts_with(kStore) || all.starts_with(kCompressed);
  if (store.found() > 0 || is_marked)
    script.set_format(is_one ? ".NET assembly" : ".NET assemblies");
  if (whole && store.found() == 0) return fail("no assembly in it can be read");
  return whole;
}

}  // namespace tripod::scripts
