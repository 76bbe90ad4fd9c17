// The classes that an app's author wrote.
#pragma once

#include "program/hierarchy.h"
#include "program/ownership.h"

namespace tripod::program {

// Ownership takes what is in doubt for the app's own, so that nothing can hide. This leaves it out,
// so that unknown and renamed libraries do not make two apps look alike. It gives
//   - the classes of the vendor (com.acme) whose code the manifest names;
//   - those that name one of them, which a library cannot;
//   - those with obfuscated names that no other class uses.
// If the manifest names no code, it gives all but the well-known libraries.
std::vector<const Class*> authored_classes(const Hierarchy& hierarchy, const Ownership& ownership,
                                           const pb::App& app);

}  // namespace tripod::program
