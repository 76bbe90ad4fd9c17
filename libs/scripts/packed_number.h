// The number of one, two or four bytes that Dart kernel and .NET both use.
#pragma once

#include "base/byte_reader.h"

namespace tripod::scripts {

inline std::uint32_t read_packed(ByteReader& reader) {
  const std::uint32_t head = reader.u8();
  if (head < 0x80) return head;
  std::uint32_t number = head & 0x3f;
  for (int more = head < 0xc0 ? 1 : 3; more > 0; --more) number = number << 8 | reader.u8();
  return number;
}

}  // namespace tripod::scripts
