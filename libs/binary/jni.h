// Ties Java's native methods to the functions that implement them.
#pragma once

#include "binary/loaded_binary.h"
#include "program/program.h"

namespace tripod::binary {

struct JniBinding {
  program::MethodId method;
  FunctionId function;
  bool registered;
};

// The methods that the app declares as native.
std::vector<program::MethodId> native_methods(const program::Program& program);

// Those of `methods` that `library` exports by name, or has in a table for RegisterNatives.
std::vector<JniBinding> bind_jni(const program::Program& program,
                                 std::span<const program::MethodId> methods, LoadedBinary& library);

// Which argument of its function the operand `slot` of a call to `method` becomes. Nothing for one
// that travels in a floating-point register.
std::optional<std::uint32_t> jni_argument(const program::Program& program, program::MethodId method,
                                          std::uint32_t slot, const native::Image& image);

}  // namespace tripod::binary
