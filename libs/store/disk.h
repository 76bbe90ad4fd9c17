// How much room the data directory has, and how long that will last.
#pragma once

#include "proto/job.pb.h"
#include "proto/settings.pb.h"
#include "store/store.h"

namespace tripod::pb {
class DiskMark;
}

namespace tripod::store {

// By the day's number, modulo the number of days that are kept.
inline constexpr Table<pb::DiskMark> kDiskMarks{'8'};

// Without a rate. A reserve of 0 is the default one.
Result<pb::Disk> measure_disk(const std::filesystem::path& data_dir, std::uint64_t reserve_mib);

// An Error that says what to do, if storing `more_bytes` would eat into the reserve. It costs one
// system call, and needs no database.
Result<> check_reserve(const pb::Settings& settings, std::uint64_t more_bytes = 0);

// The rate is that at which free space has shrunk over up to two weeks, whatever has used it.
Result<pb::Disk> disk_status(const Store& store, const pb::Settings& settings);

// Notes how much is free, once a day.
Result<> mark_disk(Batch& batch);

}  // namespace tripod::store
