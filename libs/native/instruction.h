// Machine instructions, with what each does to registers and memory said in one small language.
#pragma once

#include "native/image.h"

namespace tripod::native {

// General registers by their number in the encoding, and vector registers from 32. A part of a
// register counts as the whole.
using Register = std::uint8_t;
inline constexpr Register kRegisters = 64;
inline constexpr Register kFirstVector = 32;
inline constexpr Register kNoRegister = 0xff;

// The sum of `base`, `index` and `number`, or what memory holds there. With none of them known, it
// is some value that is not followed.
struct Operand {
  Register base = kNoRegister;
  Register index = kNoRegister;
  bool is_memory = false;
  bool is_known = false;
  bool is_scaled = false;  // `index` is shifted or extended first.
  std::uint8_t size = 8;
  std::uint64_t number = 0;

  static Operand constant(std::uint64_t number) { return {.is_known = true, .number = number}; }
  static Operand of(Register base, std::uint64_t number = 0) {
    return {.base = base, .is_known = base != kNoRegister, .number = number};
  }
  static Operand sized(Register base, std::uint8_t bytes) {
    Operand operand = of(base);
    operand.size = bytes;
    return operand;
  }
  Operand memory(std::size_t bytes, std::uint64_t further = 0) const {
    return {
        base, index, true, is_known, is_scaled, static_cast<std::uint8_t>(bytes), number + further};
  }
};

struct Step {
  enum class Op : std::uint8_t {
    kMove,      // to = a
    kAdd,       // to = a + b
    kSubtract,  // to = a - b
    kInsert,    // to = a, with the 16 bits at b.size replaced by b
    kAlign,     // to = a, with low bits cleared
    kEither,    // to = a or b, by some condition
    kMix,       // to = something made from a and b
  };
  Op op;
  Operand to;
  Operand a;
  Operand b;
};

struct Instruction {
  enum class Control : std::uint8_t { kNext, kCall, kSystemCall, kJump, kReturn, kStop };
  Address address = 0;
  std::uint8_t size = 0;
  Control control = Control::kNext;
  bool is_conditional = false;
  Operand target;  // Of a call or a jump, read before the steps.
  std::vector<Step> steps;
  std::string text;

  void add(Step::Op op, Operand to, Operand a = {}, Operand b = {}) {
    steps.push_back({op, to, a, b});
  }
  void move(Operand to, Operand from) { add(Step::Op::kMove, to, from); }
  std::optional<Address> fixed_target() const {
    const bool is_fixed = target.is_known && !target.is_memory && target.base == kNoRegister;
    return is_fixed ? std::optional(target.number) : std::nullopt;
  }
};

}  // namespace tripod::native
