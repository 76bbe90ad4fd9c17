// Times as the store keeps them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/result.h"

namespace tripod::store {

// RFC 3339 in UTC, to the microsecond. They sort as text.
std::string timestamp(
    std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

// The first and the last moment of what a user has typed, as timestamps: a date (2030-06-30), a
// month, a time (2030-06-30T12:00, in UTC unless it names an offset), "today", "yesterday", or an
// age in hours, days or weeks (12h, 7d, 2w).
struct Period {
  std::string first;
  std::string last;
};
Result<Period> parse_period(std::string_view typed, std::chrono::system_clock::time_point now =
                                                        std::chrono::system_clock::now());

// Whether timestamp() could have written `text`.
bool is_timestamp(std::string_view text);

}  // namespace tripod::store
