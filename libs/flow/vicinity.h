// The code around a few instructions.
#pragma once

#include "program/call_graph.h"

namespace tripod::flow {

// By method: whether it leads to one of `goals` within a few calls, is called from such a method,
// or touches a field that one reads. Uses the cross-references alone, and prepares no method.
std::vector<bool> find_vicinity(const program::CallGraph& graph,
                                std::span<const program::MethodId> goals);

}  // namespace tripod::flow
