// Arithmetic on the sets of values that an operand may have. Private to Constants.
#pragma once

#include "base/text.h"
#include "flow/constants.h"

namespace tripod::flow::constant_sets {

using Set = std::vector<Constant>;

inline constexpr std::size_t kMaxConstants = 16;
inline constexpr std::size_t kMaxTextBytes = 1000;

inline Set unknown() { return {Constant()}; }
inline Constant text(std::string_view value) {
  return {Constant::Kind::kText, shorten(value, kMaxTextBytes)};
}
inline Constant number(std::int64_t value) {
  return {Constant::Kind::kNumber, std::to_string(value)};
}

std::optional<std::int64_t> number_in(const Constant& constant);
Constant concatenate(const Constant& left, const Constant& right);
// Sorted and distinct. Past kMaxConstants, an unknown value stands for the rest.
Set tidy(Set set);

template <class Change>
Set each(Set set, Change change) {
  for (Constant& constant : set) constant = change(constant);
  return set;
}

template <class Combine>
Set each_pair(const Set& lefts, const Set& rights, Combine combine) {
  Set out;
  for (const Constant& left : lefts) {
    for (const Constant& right : rights) out.push_back(combine(left, right));
  }
  return tidy(std::move(out));
}

}  // namespace tripod::flow::constant_sets
