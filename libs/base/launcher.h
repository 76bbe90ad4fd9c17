// Which components the user sees as icons.
#pragma once

#include <algorithm>

#include "proto/app.pb.h"

namespace tripod {

// Whether a phone's or a television's home screen lists `component`, if it is enabled.
inline bool is_launcher(const pb::Component& component) {
  return std::ranges::any_of(component.filters(), [](const pb::IntentFilter& filter) {
    const auto& categories = filter.categories();
    return std::ranges::count(filter.actions(), "android.intent.action.MAIN") > 0 &&
           (std::ranges::count(categories, "android.intent.category.LAUNCHER") > 0 ||
            std::ranges::count(categories, "android.intent.category.LEANBACK_LAUNCHER") > 0);
  });
}

}  // namespace tripod
