// tripodd's one loop: clients, workers, the spool and signals.
#pragma once

#include "bus/connection.h"
#include "coordinator/log.h"

namespace tripod::coordinator {

// Serves until SIGTERM, SIGINT or SIGHUP. An `automatic` daemon, which a client started, also ends
// once it has no client and no running job, or is asked to hand over. `claim.starting` is closed
// when clients can connect. Call it on the main thread, before there is any other.
Result<> serve(const pb::Settings& settings, bool automatic, bus::Claim& claim, const Log& log);

}  // namespace tripod::coordinator
