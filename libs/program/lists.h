// Many short lists in one flat array.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace tripod::program {

// A list of T for each key below a count. Immutable.
template <class T>
class Lists {
 public:
  Lists() = default;

  // Calls `produce(add)` twice, to count and then to fill, and each time it must call
  // `add(key, item)` for the same items. A list keeps their order.
  template <class Produce>
  Lists(std::size_t keys, Produce produce) : ends_(keys + 1) {
    produce([&](std::uint32_t key, const T& /*item*/) { ++ends_[key + 1]; });
    std::uint32_t total = 0;
    for (std::uint32_t& end : ends_) total += std::exchange(end, total);
    items_.resize(total);
    produce([&](std::uint32_t key, const T& item) { items_[ends_[key + 1]++] = item; });
  }

  std::span<const T> operator[](std::uint32_t key) const {
    return std::span(items_).subspan(ends_[key], ends_[key + 1] - ends_[key]);
  }

  std::size_t total() const { return items_.size(); }
  // How many items the keys from `first` up to `end` have.
  std::uint32_t total(std::uint32_t first, std::uint32_t end) const {
    return ends_[end] - ends_[first];
  }

 private:
  std::vector<std::uint32_t> ends_;
  std::vector<T> items_;
};

}  // namespace tripod::program
