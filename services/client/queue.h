// Going through the jobs in one state.
#pragma once

#include "client/records.h"

namespace tripod::client {

// Calls `take` with each, a page at a time, until it returns false. An empty `batch` means any.
Result<> for_each_job(Session& session, pb::Job::State state, const std::string& batch,
                      const std::function<Result<bool>(const pb::JobStatus&)>& take);

}  // namespace tripod::client
