// How much room the data directory has, and how long that will last.
#pragma once

#include "proto/job.pb.h"
#include "proto/settings.pb.h"
#include "store/store.h"

namespace tripod::store {

// An Error that says what to do, if storing `more_bytes` would eat into the reserve. It costs one
// system call, and needs no database.
Result<> check_reserve(const pb::Settings& settings, std::uint64_t more_bytes = 0);

// The rate is that at which free space has shrunk over up to two weeks, whatever has used it.
Result<pb::Disk> disk_status(const Store& store, const pb::Settings& settings);

// Notes how much is free, once a day.
Result<> mark_disk(Batch& batch);

}  // namespace tripod::store
