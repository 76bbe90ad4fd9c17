// What an app's own code looks like once its names are taken away.
#pragma once

#include <string>

#include "program/hierarchy.h"
#include "program/ownership.h"

namespace tripod::extract {

// Bundle.fingerprint. Stores compare those of different releases, so a change here makes relatives
// look less alike until they are extracted again.
std::string fingerprint(const program::Hierarchy& hierarchy, const program::Ownership& ownership,
                        const pb::App& app);

}  // namespace tripod::extract
