// The code view: a method as compact Java-like text, with an offset on every line.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "program/program.h"
#include "proto/query.pb.h"

namespace tripod::listing {

// The string that the instruction at `offset` is known to produce, if a decoder hid it.
using Decoded =
    std::function<std::optional<std::string_view>(program::MethodId method, std::uint32_t offset)>;

// Never fails: a method with no code has no lines, and one that cannot be read has a `problem`.
// Threads may call it at once. `decoded` may be empty.
pb::MethodCode list_method(const program::Program& program, program::MethodId method,
                           const Decoded& decoded);

}  // namespace tripod::listing
