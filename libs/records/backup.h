// Backups. A backup's directory holds a generation for each time that it was written, with the
// database and the imported knowledge, and one set of samples that they share. Nothing in it is
// ever overwritten or removed.
#pragma once

#include <filesystem>
#include <functional>

#include "base/result.h"
#include "proto/store.pb.h"

namespace tripod::records {

// Told how many of how many files are done.
using CopyProgress = std::function<void(std::uint64_t, std::uint64_t)>;

// Where tripodd puts the snapshot of a SnapshotRequest.
std::filesystem::path snapshot_path(const std::filesystem::path& data_dir, const std::string& name);

// Removes those that a backup which was killed long ago left behind.
void sweep_snapshots(const std::filesystem::path& data_dir);

// Creates `backup`, or checks that it is empty or a backup.
Result<> prepare_backup(const std::filesystem::path& data_dir, const std::filesystem::path& backup);

// Adds a generation, which appears only once it is whole and durable. Every sample that `snapshot`
// knows was stored before it was taken, so is copied too.
Result<pb::BackupSummary> write_backup(const std::filesystem::path& data_dir,
                                       const std::filesystem::path& snapshot,
                                       const std::filesystem::path& backup,
                                       const CopyProgress& progress);

// `path` itself if it is a generation, and otherwise the latest in it.
Result<std::filesystem::path> find_generation(const std::filesystem::path& path);

// Checks every file against its hash, adds the samples to `data_dir`, and leaves the database in
// store::restored_path(). After an Error the store is as it was, but for more samples' files.
Result<pb::BackupSummary> stage_restore(const std::filesystem::path& generation,
                                        const std::filesystem::path& data_dir,
                                        const CopyProgress& progress);

}  // namespace tripod::records
