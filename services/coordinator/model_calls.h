// Every model call passes tripodd, which answers it from the recorded calls if it can. Otherwise
// it holds the call to the limit on parallel requests and to the daily cap, and records the reply.
#pragma once

#include "coordinator/office.h"

namespace tripod::coordinator {

// Serves the calls of transcript.proto.
void serve_model_calls(const Office& office);

}  // namespace tripod::coordinator
