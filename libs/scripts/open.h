// Tells a script's format from its content, and reads it.
#pragma once

#include <memory>

#include "scripts/script.h"

namespace tripod::scripts {

// Null for a native library or program that holds no Dart snapshot and no .NET assembly. `name`
// decides only which language a text is in. Anything else of no known format has a problem() and
// no parts.
std::unique_ptr<Script> open(std::string_view name, Buffer content);

}  // namespace tripod::scripts
