// Builds the Bundle of one app.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// All but `sample`, `origin`, `children`, and what the app's notes hold.
pb::Bundle build_bundle(LoadedApp& app);

// By name, as a Bundle lists them.
void sort_methods(pb::Bundle& bundle);

}  // namespace tripod::extract
