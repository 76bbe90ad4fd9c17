// The log of fingerprints that `tripod similar` searches.
#pragma once

#include "proto/similar.pb.h"
#include "store/store.h"

namespace tripod::records {

// Has every current report that is written from now on join the log.
void log_fingerprints(store::Store& store);

// A page of the rows beyond `mark`, or from the start if the mark is another log's.
Result<pb::Fingerprints> read_fingerprints(const store::Store& store, pb::LogMark mark);

// The samples that the rows stand for, without those that have gone or changed.
Result<pb::Relatives> look_up_rows(const store::Store& store, const pb::RowsRequest& request);

}  // namespace tripod::records
