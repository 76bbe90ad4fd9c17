// `tripod allow`: silencing false alarms.
#pragma once

#include "client/records.h"

namespace tripod::client {

struct AllowRequest {
  std::string action;  // add, list or remove
  Hashes targets;      // Samples to add for, or the ids to remove.
  std::string rule;
  std::string reason;
  std::string expires;
};

Result<> allow(Session& session, const AllowRequest& request);

}  // namespace tripod::client
