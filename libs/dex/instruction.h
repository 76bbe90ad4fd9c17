// One decoded Dalvik instruction.
#pragma once

#include <vector>

#include "base/byte_reader.h"
#include "dex/opcodes.h"

namespace tripod::dex {

// See Op for which fields each instruction uses. Two-address arithmetic is given in the
// three-address form.
struct Instruction {
  std::uint32_t offset = 0;  // In code units, as are `width` and `target`.
  std::uint32_t width = 0;
  std::uint32_t target = 0;  // From the method's start; not yet checked.
  std::uint32_t index = 0;
  std::int64_t literal = 0;
  std::uint16_t a = 0;
  std::uint16_t b = 0;
  std::uint16_t c = 0;
  std::uint8_t opcode = 0;
  Op op = Op::kUnused;
  std::uint8_t argument_count = 0;  // Registers: a long or a double takes two.
  bool is_range = false;
  std::array<std::uint8_t, 5> listed = {};

  const OpcodeInfo& info() const { return kOpcodes[opcode]; }
  std::uint32_t argument(std::uint32_t position) const {
    return is_range ? c + position : listed[position];
  }
  bool writes_a() const;
  // Whether control can go on to the next instruction.
  bool continues() const;
  bool can_throw() const;
};

// The code units of the payload at `offset`, 1 if it is a plain nop, or 0 if it does not fit.
std::uint32_t payload_width(Bytes code, std::uint32_t offset);

// An error for an unused opcode, or an instruction that runs past the end of `code`.
Result<Instruction> decode(Bytes code, std::uint32_t offset);

struct SwitchCase {
  std::int32_t key;
  std::uint32_t target;  // Not yet checked.
};
Result<std::vector<SwitchCase>> switch_cases(Bytes code, const Instruction& instruction);

struct ArrayData {
  std::uint16_t element_size;  // 1, 2, 4 or 8.
  Bytes elements;
};
Result<ArrayData> array_data(Bytes code, const Instruction& instruction);

}  // namespace tripod::dex
