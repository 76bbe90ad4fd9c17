#include "flow/constant_sets.h"

#include <algorithm>
#include <charconv>

namespace tripod::flow::constant_sets {

using Kind = Constant::Kind;

std::optional<std::int64_t> number_in(const Constant& constant) {
  std::int64_t value = 0;
  if (constant.kind != Kind::kNumber) return std::nullopt;
  std::from_chars(constant.value.data(), constant.value.data() + constant.value.size(), value);
  return value;
}

Set tidy(Set set) {
  std::ranges::sort(set);
  set.erase(std::unique(set.begin(), set.end()), set.end());
  if (set.size() > kMaxConstants) {
    set.resize(kMaxConstants);
    set.front() = Constant();
  }
  return set;
}

Constant concatenate(const Constant& left, const Constant& right) {
  if (left.kind == Kind::kField) return left;  // A path below a known URI.
  const auto part = [](const Constant& constant) {
    return constant.kind == Kind::kUnknown ? std::string(kUnknownPart) : constant.value;
  };
  std::string joined = part(left);
  if (right.kind != Kind::kUnknown || !joined.ends_with(kUnknownPart)) joined += part(right);
  return joined == kUnknownPart ? Constant() : text(joined);
}

}  // namespace tripod::flow::constant_sets
