// Merging another store's records into this one.
#pragma once

#include "proto/transfer.pb.h"
#include "store/store.h"

namespace tripod::records {

// Sightings, revisions, notes and recorded calls are joined, and nothing is removed. Of two current
// reports the later stays current, unless only the other has a model's review. Merging the same
// records again changes nothing. A job that was running arrives cancelled, and no job that is
// running here is touched.
//
// The page is stored whole or not at all. That is durable once the last page is stored.
Result<pb::Merged> merge(store::Store& store, const pb::Records& page);

// Whether records from outside can be stored without breaking what the store relies on.
Result<> check_records(const pb::SampleRecords& records);

}  // namespace tripod::records
