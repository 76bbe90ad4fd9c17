// What a mistyped word was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tripod {

// The first of `known` that is nearest to `typed`, or nothing if none is near.
std::string nearest(std::string_view typed, const std::vector<std::string>& known);

// " (did you mean 'scan'?)", or nothing if `meant` is empty.
std::string did_you_mean(const std::string& meant);

}  // namespace tripod
