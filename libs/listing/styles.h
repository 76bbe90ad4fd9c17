// The forms that a listing can take. list_method gives the first that passes the check.
#pragma once

#include "listing/printed.h"

namespace tripod::listing {

enum class Style : std::uint8_t {
  kNested,  // Folded expressions in nested statements.
  kFlat,    // Folded expressions, labels and gotos.
  kPlain,   // One instruction a line, labels and gotos.
};

// An error if the method cannot be shown faithfully in `style`. `flow` is that of its body.
Result<Printed> list_in_style(const program::Program& program, program::MethodId method,
                              const program::ControlFlow& flow, Style style,
                              const Decoded& decoded);

}  // namespace tripod::listing
