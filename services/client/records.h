// The commands on stored reports and jobs. A hash may be any prefix that only one sample has. A
// problem with one hash goes to the Output; an Error ends the run.
#pragma once

#include <string>
#include <vector>

#include "client/session.h"

namespace tripod::client {

using Hashes = std::vector<std::string>;

// Calls `take` with the jobs of each sample named.
using TakeJobs = std::function<Result<>(const std::vector<pb::JobStatus>&)>;
Result<> for_each_sample(Session& session, const Hashes& hashes, const TakeJobs& take);

// Revision 0 is the current one.
Result<> show(Session& session, const Hashes& hashes, std::uint32_t revision);

Result<> list(Session& session);

// With no hashes: the totals, and the first few (or `all`) running and failed jobs.
Result<> status(Session& session, const Hashes& hashes, bool all);

// With no hashes: every running job.
Result<> cancel(Session& session, const Hashes& hashes);

// With no hashes: every failed job.
Result<> retry(Session& session, const Hashes& hashes);

}  // namespace tripod::client
