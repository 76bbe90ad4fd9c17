// From Capstone's instructions to Steps.
#pragma once

#include <capstone/capstone.h>

#include "native/instruction.h"

namespace tripod::native {

// Each fills the control, target and steps of `out`.
void lift_x86(const cs_insn& decoded, std::uint8_t word, Instruction& out);
void lift_arm64(const cs_insn& decoded, Instruction& out);
void lift_arm(const cs_insn& decoded, bool thumb, Instruction& out);

}  // namespace tripod::native
