// A TCP socket that listens.
#pragma once

#include <string>

#include "base/file.h"

namespace tripod::web {

struct Listener {
  UniqueFd socket;
  std::string address;  // HOST:PORT, with the port that the system chose for 0.
  bool on_loopback = false;
};

enum class Reach { kLoopback, kAny };

// `address` is IPV4:PORT, [IPV6]:PORT, localhost:PORT, or a port alone, which is on loopback.
Result<Listener> listen_at(const std::string& address, Reach reach);

}  // namespace tripod::web
