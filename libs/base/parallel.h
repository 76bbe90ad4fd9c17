// Independent pieces of work on several cores.
#pragma once

#include <cstddef>
#include <functional>

namespace tripod {

// Calls `work` once with each index below `count`, and returns when all have finished. Results must
// not depend on the order of the calls.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace tripod
