#include "records/backup.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "store/directory.h"
#include "store/samples.h"
#include "store/timestamp.h"

namespace tripod::records {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarker = "tripod-backup";
constexpr const char* kManifest = "manifest";
constexpr const char* kDatabase = "store";
constexpr const char* kKnowledge = "knowledge";

bool is_there(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

Result<> put_in_place(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) != 0) return fail_errno("cannot write " + to.native());
  return store::sync_directory(to.parent_path());
}

// An empty directory to work in, under a lock that one process holds at a time.
class Workplace {
 public:
  static Result<std::unique_ptr<Workplace>> take(const fs::path& path, const fs::path& lock_path) {
    UniqueFd lock = TRIPOD_TRY(open_file(lock_path, O_RDWR | O_CREAT));
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      return fail("another backup or restore is writing to {}", path.parent_path().native());
    }
    auto place = std::make_unique<Workplace>(path, std::move(lock));
    TRIPOD_TRY(store::make_directories(path));
    return place;
  }

  Workplace(fs::path path, UniqueFd lock) : path_(std::move(path)), lock_(std::move(lock)) {
    clear();
  }
  ~Workplace() { clear(); }

  const fs::path& path() const { return path_; }

 private:
  void clear() const {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path path_;
  UniqueFd lock_;
};

// Durably, to a new file.
Result<store::StoredSample> copy_hashed(const fs::path& from, const fs::path& to) {
  const UniqueFd source = TRIPOD_TRY(open_file(from, O_RDONLY));
  TRIPOD_TRY(store::make_directories(to.parent_path()));
  const UniqueFd target = TRIPOD_TRY(open_file(to, O_WRONLY | O_CREAT | O_EXCL));
  Sha256 hash;
  std::uint64_t total = 0;
  std::vector<std::uint8_t> block(1 << 20);
  while (const ssize_t size = TEMP_FAILURE_RETRY(read(source.get(), block.data(), block.size()))) {
    if (size < 0) return fail_errno(from.native());
    hash.add(Bytes(block).first(size));
    total += size;
    const Result<> written = write_all(target.get(), as_text(Bytes(block).first(size)));
    if (!written) return fail("{}: {}", to.native(), written.error().message);
  }
  if (fsync(target.get()) != 0) return fail_errno(to.native());
  TRIPOD_TRY(store::sync_directory(to.parent_path()));
  return store::StoredSample{hash.finish(), total};
}

// Unless `to` has it. It keeps its time, from which retention counts.
Result<> copy_sample(const fs::path& from, const fs::path& to, const std::string& sha256,
                     pb::BackupSummary& summary) {
  const fs::path source = store::sample_path(from, sha256);
  const fs::path target = store::sample_path(to, sha256);
  if (is_there(target)) return {};
  const UniqueFd file = TRIPOD_TRY(open_file(source, O_RDONLY));
  const store::StoredSample stored = TRIPOD_TRY(store::add_sample(to, file.get()));
  if (stored.sha256 != sha256) {
    return fail("{} is damaged: its bytes have another hash; replace or remove it",
                source.native());
  }
  if (struct stat status{}; fstat(file.get(), &status) == 0) {
    utimensat(AT_FDCWD, target.c_str(), std::array{status.st_atim, status.st_mtim}.data(), 0);
  }
  summary.set_copied_bytes(summary.copied_bytes() + stored.size);
  return {};
}

// The regular files at any depth, by their paths within it.
Result<std::vector<fs::path>> files_under(const fs::path& directory) {
  std::vector<fs::path> files;
  if (!is_there(directory)) return files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(directory, error), end; !error && at != end;
       at.increment(error)) {
    if (std::error_code gone; at->is_regular_file(gone))
      files.push_back(at->path().lexically_relative(directory));
  }
  if (error) return fail("{}: {}", directory.native(), error.message());
  std::ranges::sort(files);
  return files;
}

Result<pb::BackupManifest> read_manifest(const fs::path& generation) {
  pb::BackupManifest manifest;
  const bool parsed = manifest.ParseFromString(TRIPOD_TRY(read_file(generation / kManifest)));
  if (manifest.format() > store::kFormat) {
    return fail("the backup has format {}, and this Tripod reads format {}; use a newer Tripod",
                manifest.format(), store::kFormat);
  }
  const auto is_ours = [](const pb::BackupManifest::File& file) {
    const fs::path path = file.path();
    return path.has_parent_path() && path == path.lexically_normal() &&
           (*path.begin() == kDatabase || *path.begin() == kKnowledge);
  };
  // The time is written last, so a manifest that was cut short has none.
  if (!parsed || manifest.time().empty() || manifest.files().empty() ||
      !std::ranges::all_of(manifest.files(), is_ours) ||
      !std::ranges::all_of(manifest.samples(), store::is_sha256)) {
    return fail("{} is damaged; try an earlier generation", (generation / kManifest).native());
  }
  return manifest;
}

}  // namespace

fs::path snapshot_path(const fs::path& data_dir, const std::string& name) {
  return data_dir / "snapshots" / name;
}

void sweep_snapshots(const fs::path& data_dir) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(12);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(snapshot_path(data_dir, ""), ignored)) {
    if (entry.last_write_time(ignored) < long_ago) fs::remove_all(entry.path(), ignored);
  }
}

Result<> prepare_backup(const fs::path& data_dir, const fs::path& backup) {
  if (is_there(backup / kMarker)) return {};
  std::error_code error;
  const fs::path way =
      fs::weakly_canonical(backup, error).lexically_relative(fs::weakly_canonical(data_dir, error));
  if (!way.empty() && *way.begin() != "..") {
    return fail("{} is inside the data directory; a backup belongs on another disk",
                backup.native());
  }
  TRIPOD_TRY(store::make_directories(backup));
  for (const auto& entry : fs::directory_iterator(backup, error)) {
    if (entry.path().filename() == "lost+found") continue;
    return fail("{} is neither empty nor a backup; name a new directory", backup.native());
  }
  return write_file(backup / kMarker, "'tripod restore' reads this directory.\n");
}

Result<pb::BackupSummary> write_backup(const fs::path& data_dir, const fs::path& snapshot,
                                       const fs::path& backup, const CopyProgress& progress) {
  const auto place = TRIPOD_TRY(Workplace::take(backup / "partial", backup / kMarker));
  store::sweep_incoming(backup);
  pb::BackupSummary summary;
  pb::BackupManifest manifest;
  manifest.set_format(store::kFormat);
  manifest.set_time(store::timestamp());
  for (const auto& [from, folder] :
       {std::pair(snapshot, kDatabase), std::pair(data_dir / kKnowledge, kKnowledge)}) {
    for (const fs::path& name : TRIPOD_TRY(files_under(from))) {
      const auto copied = TRIPOD_TRY(copy_hashed(from / name, place->path() / folder / name));
      pb::BackupManifest::File& file = *manifest.add_files();
      file.set_path(folder / name);
      file.set_sha256(copied.sha256);
      summary.set_copied_bytes(summary.copied_bytes() + copied.size);
    }
    if (manifest.files().empty())
      return fail("tripodd's snapshot, {}, is missing", snapshot.native());
  }
  std::vector<std::string> samples;
  for (unsigned folder = 0; folder < store::kSampleFolders; ++folder) {
    std::ranges::move(TRIPOD_TRY(store::samples_in_folder(data_dir, folder)),
                      std::back_inserter(samples));
  }
  for (std::uint64_t done = 0; const std::string& sha256 : samples) {
    progress(done++, samples.size());
    const Result<> copied = copy_sample(data_dir, backup, sha256, summary);
    if (copied) manifest.add_samples(sha256);
    // Otherwise it has just been pruned.
    if (!copied && is_there(store::sample_path(data_dir, sha256)))
      return tl::unexpected(copied.error());
  }
  TRIPOD_TRY(store::replace_file(place->path() / kManifest, manifest.SerializeAsString()));
  std::string name = manifest.time();
  // Not every file system allows them.
  std::erase(name, ':');
  TRIPOD_TRY(put_in_place(place->path(), backup / name));
  summary.set_path(to_utf8((backup / name).native()));
  summary.set_time(manifest.time());
  summary.set_samples(manifest.samples_size());
  return summary;
}

Result<fs::path> find_generation(const fs::path& path) {
  if (is_there(path / kManifest)) return path;
  fs::path latest;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(path, error)) {
    if (entry.path().native().ends_with('Z') && is_there(entry.path() / kManifest))
      latest = std::max(latest, entry.path());
  }
  if (!latest.empty()) return latest;
  std::error_code unknown;
  if (fs::is_regular_file(path, unknown))
    return fail("{} is a file, and a backup is a directory; 'tripod import' reads an export",
                path.native());
  if (error) return fail("{}: {}", path.native(), error.message());
  return fail("{} holds no finished backup; name a directory that 'tripod backup' wrote",
              path.native());
}

Result<pb::BackupSummary> stage_restore(const fs::path& generation, const fs::path& data_dir,
                                        const CopyProgress& progress) {
  const pb::BackupManifest manifest = TRIPOD_TRY(read_manifest(generation));
  const auto place = TRIPOD_TRY(Workplace::take(data_dir / "restoring", data_dir / "restore.lock"));
  pb::BackupSummary summary;
  for (const pb::BackupManifest::File& file : manifest.files()) {
    const auto copied =
        TRIPOD_TRY(copy_hashed(generation / file.path(), place->path() / file.path()));
    if (copied.sha256 != file.sha256()) {
      return fail("{} is damaged; try an earlier generation", (generation / file.path()).native());
    }
    summary.set_copied_bytes(summary.copied_bytes() + copied.size);
  }
  for (std::uint64_t done = 0; const std::string& sha256 : manifest.samples()) {
    progress(done++, manifest.samples_size());
    // One that was removed to save space is as one that was pruned.
    if (!is_there(store::sample_path(generation / "..", sha256))) continue;
    TRIPOD_TRY(copy_sample(generation / "..", data_dir, sha256, summary));
    summary.set_samples(summary.samples() + 1);
  }
  summary.set_missing_samples(manifest.samples_size() - summary.samples());
  for (const fs::path& name : TRIPOD_TRY(files_under(place->path() / kKnowledge))) {
    TRIPOD_TRY(store::make_directories((data_dir / kKnowledge / name).parent_path()));
    TRIPOD_TRY(put_in_place(place->path() / kKnowledge / name, data_dir / kKnowledge / name));
  }
  TRIPOD_TRY(put_in_place(place->path() / kDatabase, store::restored_path(data_dir)));
  summary.set_path(to_utf8(generation.native()));
  summary.set_time(manifest.time());
  return summary;
}

}  // namespace tripod::records
