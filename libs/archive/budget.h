// The bound on how much one sample may unpack to.
#pragma once

#include <cstdint>

#include "base/result.h"

namespace tripod::archive {

// Shared by every archive nested in a sample. Bounding each entry would not do: overlapping entries
// and nesting multiply small ones.
class OutputBudget {
 public:
  explicit OutputBudget(std::uint64_t sample_size)
      : limit_(kAllowance + kExpansion * sample_size) {}

  // Takes nothing if it fails, so that smaller entries can still be read.
  Result<> spend(std::uint64_t size) {
    if (size > limit_ - spent_) {
      return fail("the sample unpacks to more than its limit of {} MiB", limit_ >> 20);
    }
    spent_ += size;
    return {};
  }

 private:
  static constexpr std::uint64_t kAllowance = std::uint64_t{192} << 20;
  // DEX code deflates to about a third, and each level of nesting is counted again.
  static constexpr std::uint64_t kExpansion = 16;

  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

}  // namespace tripod::archive
