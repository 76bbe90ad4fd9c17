// Where an object that was made earlier is given to the platform, which only then calls it back.
#pragma once

#include "program/triggers.h"

namespace tripod::program {

// The classes of the object in an operand of a call; nothing if some of them are not known.
using ClassesOf = std::function<std::optional<std::vector<TypeId>>(Site call, std::uint32_t slot)>;

// A listener or a task may be made, or be an activity, long before a tap sets it going. For each
// callback that seems to need no user, but whose object a tap hands over, this lists every method
// that may set it going.
std::vector<Handover> find_handovers(const Triggers& triggers, const Ownership& ownership,
                                     const ClassesOf& classes_of);

}  // namespace tripod::program
