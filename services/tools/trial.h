// Analysing samples afresh, apart from the user's store.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/result.h"
#include "proto/report.pb.h"
#include "proto/settings.pb.h"

namespace tripod::tools {

// Scans `files` through a tripodd of its own, in an empty store under the data directory, so that
// no stored result is reused and none is replaced. `take` is given each report, and what cannot be
// analysed is named on stderr. The store is removed afterwards, or after a crash by the next trial.
Result<> run_trial(pb::Settings settings, const std::vector<std::string>& files,
                   std::function<void(const pb::Report&)> take);

}  // namespace tripod::tools
