// The morning digest of a batch.
#pragma once

#include "proto/batch.pb.h"
#include "store/store.h"

namespace tripod::records {

// Reads each of the batch's reports once, so it is not for the daemon's loop.
Result<pb::Digest> make_digest(const store::Store& store, const pb::DigestRequest& request,
                               const std::stop_token& stop = {});

}  // namespace tripod::records
