// How alike two samples' own code is.
#pragma once

#include <cstddef>
#include <string_view>

namespace tripod::verdict {

// Of Report.fingerprint, unless that is empty.
inline constexpr std::size_t kFingerprintBytes = 256;

// From 0 to 1: about the share of their features that both have. 0 if either is empty.
inline double similarity(std::string_view first, std::string_view second) {
  if (first.size() != kFingerprintBytes || second.size() != kFingerprintBytes) return 0;
  std::size_t equal_bytes = 0;
  for (std::size_t at = 0; at < kFingerprintBytes; at += 2) {
    if (first[at] == second[at] && first[at + 1] == second[at + 1]) equal_bytes += 2;
  }
  return static_cast<double>(equal_bytes) / kFingerprintBytes;
}

}  // namespace tripod::verdict
