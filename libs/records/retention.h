// What the settings want pruned.
#pragma once

#include <vector>

#include "proto/settings.pb.h"
#include "proto/store.pb.h"

namespace tripod::records {

// The first page of each kind that `retention` does not keep for ever.
std::vector<pb::PruneRequest> prune_requests(const pb::RetentionSettings& retention);

}  // namespace tripod::records
