// Where a function finds its arguments.
#pragma once

#include "native/instruction.h"

namespace tripod::native {

struct Convention {
  Register stack;
  std::vector<Register> arguments;  // The rest are on the stack.
  std::uint64_t saved;              // A bit for each register that a call leaves alone.
  std::uint8_t return_address = 0;  // The bytes that a call pushes.
  std::uint8_t home = 0;            // Those that the caller leaves free below its arguments.
  bool has_variadics_on_stack = false;
  Register call_number = kNoRegister;  // For a system call of Linux, as are the next.
  std::vector<Register> call_arguments;
  // Where 32-bit x86 passes `this`, and the arguments of a function that is not exported.
  std::vector<Register> hidden;

  // The result is in register 0 on all of them.
  static Convention of(const Image& image) {
    const bool is_pe = image.format == Format::kPe;
    if (image.arch == Arch::kX86)
      return {4, {}, 0xf8, 4, 0, false, 0, {3, 1, 2, 6, 7, 5}, {1, 2, 0}};
    if (image.arch == Arch::kX64 && is_pe) return {4, {1, 2, 8, 9}, 0xf0f8, 8, 32};
    if (image.arch == Arch::kX64)
      return {4, {7, 6, 2, 1, 8, 9}, 0xf038, 8, 0, false, 0, {7, 6, 2, 10, 8, 9}};
    if (image.arch == Arch::kArm)
      return {13, {0, 1, 2, 3}, 0x2ff0, 0, 0, false, 7, {0, 1, 2, 3, 4, 5}};
    return {31, {0, 1, 2, 3, 4, 5, 6, 7},       0xbff80000, 0,
            0,  image.format == Format::kMachO, 8,          {0, 1, 2, 3, 4, 5}};
  }
};

}  // namespace tripod::native
