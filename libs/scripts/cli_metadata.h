// The metadata of a .NET assembly, after ECMA-335, partition II, sections 22 to 25.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

namespace tripod::scripts {

// Views into the image, which must outlive it. What lies outside a table or heap reads as zero or
// as empty.
class CliMetadata {
 public:
  enum Table : std::uint8_t {
    kModule = 0,
    kTypeRef = 1,
    kTypeDef = 2,
    kField = 4,
    kMethodDef = 6,
    kMemberRef = 0x0a,
    kMethodSpec = 0x2b,
  };

  // Nothing if the PE file has none.
  static Result<std::optional<CliMetadata>> parse(Bytes image);

  std::uint32_t rows(Table table) const { return tables_[table].rows; }
  // Rows count from 1.
  std::uint32_t cell(Table table, std::uint32_t row, std::size_t column) const;
  // The string that a cell names.
  std::string_view name(Table table, std::uint32_t row, std::size_t column) const;
  // The heap of literals, and the UTF-16 of the one at `offset`, which is moved past it.
  Bytes literals() const { return literals_; }
  Bytes literal(std::uint64_t& offset) const;
  // The instructions of a method.
  Bytes code(std::uint32_t method) const;

 private:
  struct Section {
    std::uint32_t address;
    Bytes bytes;
  };
  struct Layout {
    std::uint32_t rows = 0;
    std::vector<std::uint8_t> ends;  // Of each column within a row.
    Bytes bytes;
  };

  Bytes at_address(std::uint32_t address) const;
  Result<> read_streams(Bytes root);
  Result<> read_tables(Bytes stream);
  std::size_t width_of(std::string_view column, std::uint8_t heap_sizes) const;

  std::vector<Section> sections_;
  std::array<Layout, 64> tables_;
  Bytes names_;
  Bytes literals_;
};

}  // namespace tripod::scripts
