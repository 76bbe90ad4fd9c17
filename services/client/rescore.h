// `tripod rescore`: today's rules and policy, over stored samples.
#pragma once

#include "client/records.h"

namespace tripod::client {

// With no hashes: every sample that has a report. `force` recomputes those that are up to date too.
Result<> rescore(Session& session, const Hashes& hashes, bool force);

}  // namespace tripod::client
