// The web pages of an app that has no framework.
#pragma once

#include <optional>

#include "extract/frameworks/detect.h"

namespace tripod::extract {

// A call by which the app's own code shows a page; nothing if it has none.
std::optional<pb::AppFramework::Sign> page_loader(LoadedApp& app);

// Whether the app is little more than an activity around these pages, and they hold much script.
bool is_shell_for(LoadedApp& app, const Framework& pages);

}  // namespace tripod::extract
