// `tripod show --trace`.
#pragma once

#include "client/session.h"

namespace tripod::client {

// Prints the model calls behind `report`. For a report that no model finished, they are those of
// the sample's latest analysis.
Result<> show_trace(Session& session, const pb::Report& report);

}  // namespace tripod::client
