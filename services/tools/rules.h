// `tripod rules`.
#pragma once

#include <string>

#include "base/result.h"
#include "tools/context.h"

namespace tripod::tools {

// `folder` is laid out like the overrides, or else holds just rules. If it is empty, the overrides.

// Prints every rule's first mistake.
Result<> lint_rules(const Context& context, const std::string& folder);

// Lints, and then has the confined extractor read the apps that each rule names in its `tests`.
Result<> test_rules(const Context& context, const std::string& folder);

}  // namespace tripod::tools
