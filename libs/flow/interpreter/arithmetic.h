// Dalvik's arithmetic, on numbers as a Value holds them.
#pragma once

#include <optional>

#include "dex/instruction.h"

namespace tripod::flow::interpreter {

// The result of a kUnary, kBinary, kBinaryLiteral or kCompare instruction on its registers b and c.
// Nothing for a division by zero.
std::optional<std::int64_t> calculate(const dex::Instruction& instruction, std::int64_t b,
                                      std::int64_t c);

// Whether a kIf or kIfZero instruction jumps.
bool jumps(const dex::Instruction& instruction, std::int32_t a, std::int32_t b);

}  // namespace tripod::flow::interpreter
