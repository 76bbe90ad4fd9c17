// Finding stored samples by their hash, or by any prefix of it that only one sample has. A whole
// MD5 or SHA-1 will do too.
#pragma once

#include <string>
#include <vector>

#include "client/scan.h"
#include "client/session.h"

namespace tripod::client {

using Hashes = std::vector<std::string>;
using Jobs = std::vector<pb::JobStatus>;

inline constexpr const char* kHashesHelp = "Samples, by their hash or its first few digits";

// The sample's jobs, of which there is at least one.
Result<Jobs> find_jobs(Session& session, const std::string& hash);

// The sample's current report. Its having none is an Error.
Result<pb::Report> find_report(Session& session, const std::string& hash);

// Calls `take` with the jobs of each sample named. A problem with one hash goes to the Output; an
// Error ends the run.
using TakeJobs = std::function<Result<>(const Jobs&)>;
Result<> for_each_sample(Session& session, const Hashes& hashes, const TakeJobs& take);

// An Error if the data directory holds no database, as when its name is mistyped.
Result<> require_store(const Session& session);

}  // namespace tripod::client
