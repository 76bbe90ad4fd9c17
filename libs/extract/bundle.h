// Builds the Bundle of one app.
#pragma once

#include "extract/loaded_app.h"

namespace tripod::extract {

// All but `sample`, `origin`, `children`, and what the app's notes hold.
pb::Bundle build_bundle(LoadedApp& app);

}  // namespace tripod::extract
