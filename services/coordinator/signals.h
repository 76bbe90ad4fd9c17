// SIGCHLD and the signals that ask a daemon to stop, as events for its loop.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace tripod::coordinator {

// Call it before there is any other thread. The descriptor is readable while a signal waits.
Result<UniqueFd> catch_signals();

struct Signals {
  bool child_ended = false;
  std::vector<std::string> stops;  // Such as "SIGTERM".
};

Signals read_signals(int fd);

}  // namespace tripod::coordinator
