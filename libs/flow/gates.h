// The parts of a method that only what is passed after a tap leads to.
#pragma once

#include "flow/constants.h"
#include "program/triggers.h"

namespace tripod::flow {

// One service may do a chore when the device starts and another when the user asks, as the intent's
// action or extras say, and so may a helper that takes a flag. Components that another app can
// start have no gates.
std::vector<program::Gate> find_gates(Constants& constants, const program::Triggers& triggers);

}  // namespace tripod::flow
