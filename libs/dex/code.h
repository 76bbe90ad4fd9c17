// A method's code item.
#pragma once

#include <vector>

#include "dex/dex_file.h"

namespace tripod::dex {

struct Handler {
  std::uint32_t type;  // kNoIndex catches everything.
  std::uint32_t target;
};

struct Try {
  std::uint32_t start;
  std::uint32_t end;
  std::vector<Handler> handlers;  // In the order that they are tried.
};

struct Code {
  std::uint16_t registers = 0;
  std::uint16_t parameter_registers = 0;  // The last of `registers`.
  std::uint16_t try_count = 0;
  Bytes instructions;
  Bytes after;  // The rest of the file, which starts with the try blocks.

  std::uint32_t units() const { return static_cast<std::uint32_t>(instructions.size() / 2); }
};

Result<Code> read_code(const DexFile& file, std::uint32_t offset);

// Sorted and apart. Targets and types are not yet checked.
Result<std::vector<Try>> read_tries(const Code& code);

}  // namespace tripod::dex
