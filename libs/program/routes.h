// How control gets from the platform to a method.
#pragma once

#include "program/triggers.h"

namespace tripod::program {

// For each of `wanted`: the shortest route from each sort of entry that reaches it, a sort being a
// kind of component with the same actions and permission. A route that needs no user is preferred,
// and entries that run unattended come first. At most `most` routes each.
std::vector<std::vector<pb::Route>> find_routes(const Triggers& triggers,
                                                std::span<const MethodId> wanted,
                                                const std::function<std::size_t(MethodId)>& most);

// How many methods the platform calls first.
std::uint32_t count_entry_points(const CallGraph& graph);

}  // namespace tripod::program
