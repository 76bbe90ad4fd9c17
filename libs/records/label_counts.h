// How a batch's samples are labelled, from the index.
#pragma once

#include "proto/batch.pb.h"
#include "store/store.h"

namespace tripod::records {

// Sets `analysed` and its four labels as a digest does, and yet reads only the reports of packages
// that have an allowance.
Result<pb::Digest::Counts> count_labels(const store::Store& store, const pb::BatchSummary& batch);

// Counts one more analysed sample.
void count_label(pb::Verdict::Label label, pb::Digest::Counts& counts);

}  // namespace tripod::records
