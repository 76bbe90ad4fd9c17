// What scripts call a plugin, where that is not in its code.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// From an annotation such as @CapacitorPlugin(name = "Camera"); empty if the class has none.
std::string_view annotated_name(const program::Class& defined);

// Flutter's plugins with their packages, as its generated registrant lists them.
std::vector<std::pair<program::TypeId, std::string>> registered_plugins(
    const program::Hierarchy& hierarchy);

// MethodCallHandler.onMethodCall, whatever it was renamed to; none if the app has none.
program::MethodId channel_dispatcher(const program::Program& program);

}  // namespace tripod::extract
