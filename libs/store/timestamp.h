// Times as the store keeps them.
#pragma once

#include <chrono>
#include <string>

namespace tripod::store {

// RFC 3339 in UTC, to the microsecond. They sort as text.
std::string timestamp(
    std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

}  // namespace tripod::store
