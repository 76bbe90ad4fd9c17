// The tables of a Hermes bytecode file, after Hermes's BytecodeFileFormat.h.
#pragma once

#include <optional>

#include "base/bytes.h"
#include "base/result.h"

namespace tripod::scripts {

// Views into the file, which must outlive it.
struct HermesFile {
  struct Text {
    Bytes units;
    bool is_utf16 = false;
  };
  struct Function {
    std::uint32_t name = 0;  // A string.
    Bytes code;
  };

  static Result<HermesFile> parse(Bytes file);

  // From version 97 an object's keys are found through a table of shapes.
  bool has_shapes() const { return version >= 97; }
  // Nothing for what lies outside the file.
  std::optional<Text> text(std::uint32_t id) const;
  std::optional<Function> function(std::uint32_t id) const;

  Bytes file;
  std::uint32_t version = 0;
  std::uint32_t function_count = 0;
  std::uint32_t string_count = 0;
  Bytes functions;
  Bytes strings;
  Bytes long_strings;
  Bytes storage;
  // The constants of literal arrays and objects.
  Bytes elements;
  Bytes keys;
  Bytes values;
  Bytes shapes;
};

}  // namespace tripod::scripts
