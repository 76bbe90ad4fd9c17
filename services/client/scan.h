// `tripod scan` and `tripod submit`.
#pragma once

#include <string>
#include <vector>

#include "client/session.h"

namespace tripod::client {

struct ScanRequest {
  enum class Then { kReturn, kPrintLines, kPrintReports };

  std::vector<std::string> paths;
  std::string batch;
  pb::Shard shard;
  bool rules_only = false;  // Even if the daemon has a model.
  bool fresh = false;
  bool replay = false;
  Then then = Then::kPrintReports;
  std::function<void(const pb::Report&)> take;  // If set, is given the reports instead.
};

// Submits everything, and then prints a result for each distinct sample in the order of the paths,
// a feed's members in its place. A problem with one file goes to the Output; an Error ends the run.
Result<> scan(Session& session, const ScanRequest& request);

// A batch's name as it is stored.
Result<std::string> batch_name(std::string_view typed);

}  // namespace tripod::client
