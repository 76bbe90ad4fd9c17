// Bridges that have the name of one of a framework's own, but not its harmlessness.
#pragma once

#include "extract/frameworks/bridges.h"
#include "proto/catalogue.pb.h"

namespace tripod::extract {

// False where it needs a service that the system binds, and the app has none. Such calls then see
// only the app's own notifications or screens, and the usual plugins make them.
bool is_possible(const pb::Capability& capability, const pb::App& app);

// Takes `library` from those whose code calls something weighty, as no framework's own does.
void unmask_borrowed_names(LoadedApp& app, std::span<Bridge> bridges);

}  // namespace tripod::extract
