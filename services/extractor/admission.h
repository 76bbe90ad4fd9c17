// What may be copied into the store.
#pragma once

#include "base/result.h"
#include "proto/settings.pb.h"

namespace tripod::extractor {

// Asks a confined child about a regular file, which it does not analyse.
Result<bool> is_feed(int fd, const pb::ExtractorSettings& limits);

// Refuses a regular file that is too large for an app, unless a confined child finds it a feed.
Result<> check_size(int fd, const pb::ExtractorSettings& limits);

}  // namespace tripod::extractor
