// A DEX file's header and id tables, as views of its bytes.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/byte_reader.h"
#include "base/notes.h"
#include "dex/opcodes.h"

namespace tripod::dex {

inline constexpr std::uint32_t kNoIndex = UINT32_MAX;

// Access flags.
inline constexpr std::uint32_t kPublic = 0x1;
inline constexpr std::uint32_t kPrivate = 0x2;
inline constexpr std::uint32_t kProtected = 0x4;
inline constexpr std::uint32_t kStatic = 0x8;
inline constexpr std::uint32_t kFinal = 0x10;
inline constexpr std::uint32_t kNative = 0x100;
inline constexpr std::uint32_t kInterface = 0x200;
inline constexpr std::uint32_t kAbstract = 0x400;
inline constexpr std::uint32_t kSynthetic = 0x1000;
inline constexpr std::uint32_t kConstructor = 0x10000;

// A field or a method. `type` is a field's type or a method's prototype.
struct MemberRef {
  std::uint16_t owner;
  std::uint16_t type;
  std::uint32_t name;
};

struct ProtoRef {
  std::uint32_t return_type;
  Bytes parameters;  // 16-bit type indexes.
};

struct ClassDef {
  std::uint32_t type;
  std::uint32_t access;
  std::uint32_t superclass;  // Or kNoIndex.
  Bytes interfaces;          // 16-bit type indexes.
  std::uint32_t annotations_offset;
  std::uint32_t data_offset;
  std::uint32_t static_values_offset;
};

// An index past its table reads as zeros or an empty string, so a caller that must tell the
// difference compares it with count() first.
class DexFile {
 public:
  // The files in `bytes`, which must outlive them: one, or several in a version 041 container. What
  // cannot be read is a gap in `notes`.
  static std::vector<DexFile> open(Bytes bytes, const std::string& name, Notes& notes);

  const std::string& name() const { return name_; }
  unsigned version() const { return version_; }
  // What offsets count from: the whole container.
  Bytes data() const { return data_; }
  // From this file's header to its end.
  Bytes own_bytes() const { return own_bytes_; }
  std::uint32_t map_offset() const { return map_offset_; }

  std::uint32_t count(Table table) const { return tables_[static_cast<std::size_t>(table)].count; }
  std::uint32_t class_count() const { return classes_.count; }

  // Modified UTF-8, as stored.
  std::string_view string(std::uint32_t index) const;
  // The string index of a type's descriptor.
  std::uint32_t type(std::uint32_t index) const { return row(Table::kType, index).u32(); }
  ProtoRef proto(std::uint32_t index) const;
  MemberRef field(std::uint32_t index) const { return member(Table::kField, index); }
  MemberRef method(std::uint32_t index) const { return member(Table::kMethod, index); }
  ClassDef class_def(std::uint32_t index) const;

  // A reader at the start of one row of a table.
  ByteReader row(Table table, std::uint32_t index) const {
    return tables_[static_cast<std::size_t>(table)].row(index);
  }

 private:
  struct Rows {
    Bytes bytes;
    std::uint32_t count = 0;
    std::uint32_t width = 0;

    ByteReader row(std::uint32_t index) const {
      return ByteReader(bytes, std::uint64_t{index} * width);
    }
  };

  static Result<DexFile> read_header(Bytes data, std::size_t start, std::string name, Notes& notes);
  Rows read_rows(ByteReader& header, std::uint32_t width, std::string_view what,
                 Notes& notes) const;
  void find_later_tables(Notes& notes);
  Bytes type_list(std::uint32_t offset) const;

  MemberRef member(Table table, std::uint32_t index) const {
    ByteReader reader = row(table, index);
    return {reader.u16(), reader.u16(), reader.u32()};
  }

  std::string name_;
  unsigned version_ = 0;
  Bytes data_;
  Bytes own_bytes_;
  std::uint32_t map_offset_ = 0;
  std::array<Rows, 8> tables_;
  Rows classes_;
};

}  // namespace tripod::dex
