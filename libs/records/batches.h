// The named bulk runs that a store knows.
#pragma once

#include "proto/batch.pb.h"
#include "store/store.h"

namespace tripod::records {

// Without `running`. The Error for an unknown name suggests the latest ones.
Result<pb::BatchSummary> find_batch(const store::Store& store, std::string_view name);

// The prefix of its rows in store::kBatchFiles.
std::string batch_prefix(const pb::BatchSummary& batch);

// For one batch, `running` counts every file that any job is working on. In the list of all, a
// running job counts only in the batch that submitted it last.
Result<pb::Batches> list_batches(const store::Store& store, const pb::BatchesRequest& request);

}  // namespace tripod::records
