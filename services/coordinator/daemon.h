// tripodd's one loop: clients, workers, the spool and signals.
#pragma once

#include "bus/connection.h"
#include "coordinator/log.h"

namespace tripod::coordinator {

enum class Ending { kExit, kRestart };

// Serves until SIGTERM, SIGINT or SIGHUP, and the drain that follows. An `automatic` daemon, which
// a client started, also ends once it has no client and no job that can advance, or is asked to
// hand over. `claim.starting` is closed when clients can connect. Call it on the main thread,
// before there is any other.
Result<Ending> serve(const pb::Settings& settings, bool automatic, bus::Claim& claim,
                     const Log& log);

}  // namespace tripod::coordinator
