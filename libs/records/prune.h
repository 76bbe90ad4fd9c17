// Deleting what is old. Nothing of a sample is deleted while a job runs on it, or if an analyst has
// written or asked anything about it.
#pragma once

#include "proto/store.pb.h"
#include "store/store.h"

namespace tripod::records {

// A page of reports or transcripts. It writes the database, so it is for the daemon's loop.
Result<pb::Pruned> prune_records(store::Store& store, const pb::PruneRequest& request);

// A page of samples' files. It may be slow, and is for any thread.
Result<pb::Pruned> prune_files(const store::Store& store, const pb::PruneRequest& request);

// Whether enough has been pruned to be worth Store::compact(), and there is room for that.
Result<bool> is_worth_compacting(const store::Store& store);
Result<pb::Census> note_compacted(store::Store& store);

}  // namespace tripod::records
