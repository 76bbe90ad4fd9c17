#include "apk/resources.h"

#include <algorithm>
#include <array>

namespace tripod::apk {
namespace {

// Where Android's own resolver gives up.
constexpr int kMaxReferences = 20;

}  // namespace

bool may_hold_layouts(std::string_view type_name) {
  constexpr auto kOthers = std::to_array<std::string_view>(
      {"anim", "animator", "array", "attr", "bool", "color", "dimen", "drawable", "font", "id",
       "integer", "interpolator", "mipmap", "plurals", "raw", "string", "style"});
  return !std::ranges::binary_search(kOthers, type_name);
}

Value Resources::resolve(Value value) const {
  for (int step = 0; step < kMaxReferences && value.is_reference(); ++step) {
    std::optional<Value> next;
    for (const auto& table : tables_) {
      next = table->find(value.data);
      if (next) break;
    }
    if (!next) break;
    value = *next;
  }
  return value;
}

}  // namespace tripod::apk
