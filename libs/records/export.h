// Reading a store out, sample by sample.
#pragma once

#include "proto/transfer.pb.h"
#include "store/store.h"

namespace tripod::records {

// Without the recorded model calls.
Result<pb::SampleRecords> read_records(const store::Store& store, const std::string& sha256);

// A few samples, in the order of their hashes; the first page has the allowances too. Each sample's
// records agree with one another if nothing writes meanwhile, so this is for the daemon's loop.
Result<pb::Records> export_page(const store::Store& store, const pb::ExportRequest& request);

}  // namespace tripod::records
