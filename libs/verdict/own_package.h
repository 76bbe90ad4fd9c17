// Which Java package holds an app's own code.
#pragma once

#include <string>
#include <string_view>

#include "proto/app.pb.h"

namespace tripod::verdict {

// What prompts call it.
inline constexpr std::string_view kOwnAlias = "own.app";

// What the launcher, or failing that the first component, has in common with the components of its
// vendor. The manifest's `package` plays no part, since a repackager may change that alone. Empty
// if the name is too short to be an identity, is the platform's, or could be mistaken for the
// alias.
std::string own_package(const pb::App& app);

}  // namespace tripod::verdict
