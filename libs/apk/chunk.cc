#include "apk/chunk.h"

#include <algorithm>

namespace tripod::apk {
namespace {

Result<Chunk> read_chunk(Bytes rest, bool cut_to_fit) {
  ByteReader reader(rest);
  const std::uint16_t type = reader.u16();
  const std::uint16_t header_size = reader.u16();
  std::size_t size = reader.u32();
  if (cut_to_fit) size = std::min(size, rest.size());
  if (header_size < Chunk::kMinHeaderSize || header_size > size || size > rest.size()) {
    return fail("a chunk of {} bytes with a header of {} does not fit the {} bytes left", size,
                header_size, rest.size());
  }
  return Chunk{type, header_size, rest.first(size)};
}

}  // namespace

Result<Chunk> Chunk::at(Bytes rest) { return read_chunk(rest, false); }

Result<Chunk> Chunk::root(Bytes file) { return read_chunk(file, true); }

Result<Chunk> take_chunk(Bytes& rest) {
  const Chunk chunk = TRIPOD_TRY(Chunk::at(rest));
  rest = rest.subspan(chunk.bytes.size());
  return chunk;
}

std::string Value::to_text() const {
  switch (type) {
    case kNull:
      return "";
    case kString:
      return std::string(text);
    case kReference:
    case kDynamicReference:
      return data == 0 ? "" : fmt::format("@{:#010x}", data);
    case kAttribute:
      return fmt::format("?{:#010x}", data);
    case kFloat:
      return fmt::format("{}", std::bit_cast<float>(data));
    case kDecimal:
      return fmt::format("{}", static_cast<std::int32_t>(data));
    case kBoolean:
      return data != 0 ? "true" : "false";
    default:
      return fmt::format("{:#x}", data);
  }
}

}  // namespace tripod::apk
