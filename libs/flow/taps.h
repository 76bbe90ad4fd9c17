// Intents that wait in a notification or a widget.
#pragma once

#include "flow/constants.h"

namespace tripod::flow {

// Whether the PendingIntent that `maker` returns is only ever given to something that the user
// taps. False if it cannot be followed to every use.
bool waits_for_tap(Constants& constants, const Place& maker);

}  // namespace tripod::flow
