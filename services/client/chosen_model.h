// The model of a command that is no scan.
#pragma once

#include "client/session.h"

namespace tripod::client {

// As for a scan: ours, or else that of a tripodd that was started by hand. It has no key, and no
// url if there is none.
Result<pb::ModelSettings> chosen_model(Session& session, bool rules_only);

}  // namespace tripod::client
