// How a rule's lists are read.
#pragma once

#include <algorithm>

namespace tripod::rules {

bool contains(const auto& list, const auto& value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

// An empty list asks nothing.
bool allows(const auto& list, const auto& value) { return list.empty() || contains(list, value); }

}  // namespace tripod::rules
