// The chunks that binary XML and resources.arsc are made of, and the typed values in them.
#pragma once

#include <string_view>

#include "base/byte_reader.h"

namespace tripod::apk {

struct Chunk {
  enum Type : std::uint16_t {
    kStringPool = 0x001,
    kTable = 0x002,
    kXml = 0x003,
    kFirstNode = 0x100,
    kStartElement = 0x102,
    kEndElement = 0x103,
    kText = 0x104,
    kLastNode = 0x17f,
    kResourceMap = 0x180,
    kPackage = 0x200,
    kType = 0x201,
    kTypeSpec = 0x202,
    kLastOfPackage = 0x207,
  };
  static constexpr std::size_t kMinHeaderSize = 8;

  std::uint16_t type = 0;
  std::uint16_t header_size = 0;
  Bytes bytes;  // Header included.

  // The chunk that `rest` starts with.
  static Result<Chunk> at(Bytes rest);
  // The same for a file's outermost chunk, which is cut to fit the file.
  static Result<Chunk> root(Bytes file);

  // The header's fields after the three that all chunks have.
  ByteReader header() const { return ByteReader(bytes.first(header_size), kMinHeaderSize); }
  Bytes body() const { return bytes.subspan(header_size); }
};

// Takes the next chunk off the front of `rest`.
Result<Chunk> take_chunk(Bytes& rest);

struct Value {
  enum Type : std::uint8_t {
    kNull = 0x00,
    kReference = 0x01,
    kAttribute = 0x02,
    kString = 0x03,
    kFloat = 0x04,
    kDynamicReference = 0x07,
    kDecimal = 0x10,
    kHexadecimal = 0x11,
    kBoolean = 0x12,
    kLastInteger = 0x1f,
  };

  std::uint8_t type = kNull;
  std::uint32_t data = 0;
  std::string_view text;  // Of a string. Valid UTF-8, owned by its document or table.

  bool is_reference() const { return type == kReference || type == kDynamicReference; }
  bool is_integer() const { return type >= kDecimal && type <= kLastInteger; }
  // As it would be written in source. A reference is @0x7f010000.
  std::string to_text() const;
};

}  // namespace tripod::apk
