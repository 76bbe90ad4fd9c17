// Dense indexes that cannot be mixed up with one another.
#pragma once

#include <compare>
#include <cstdint>

namespace tripod {

template <class Tag>
struct Id {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  std::uint32_t value = kNone;

  explicit operator bool() const { return value != kNone; }
  friend auto operator<=>(Id, Id) = default;
};

}  // namespace tripod
