// What a mistyped word was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tripod::client {

// The first of `known` that is nearest to `typed`, or nothing if none is near.
std::string nearest(std::string_view typed, const std::vector<std::string>& known);

}  // namespace tripod::client
