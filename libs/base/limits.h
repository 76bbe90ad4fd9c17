// The stated limits on a sample. Input past one is refused before it is read.
#pragma once

#include <cstdint>

namespace tripod {

inline constexpr std::uint64_t kMaxAppBytes = std::uint64_t{4} << 30;
inline constexpr std::uint64_t kMaxDexBytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t kMaxEntries = 1'000'000;
inline constexpr unsigned kMaxNesting = 4;

}  // namespace tripod
