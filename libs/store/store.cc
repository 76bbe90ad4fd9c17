#include "store/store.h"

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/checkpoint.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <shared_mutex>

#include "store/directory.h"

namespace tripod::store {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMemtableBytes = 16 << 20;
constexpr std::size_t kCacheBytes = 16 << 20;
constexpr double kFilterBitsPerKey = 10;
// A log of this size takes the next daemon a few milliseconds to replay.
constexpr std::uint64_t kReplayedBytes = 256 << 10;
// Beyond what the memtables need, for a new manifest and log.
constexpr std::uint64_t kRoomToReopen = 1 << 20;

// RocksDB aborts if the disk fills while it writes a log file of its own.
class WarningLog : public rocksdb::Logger {
 public:
  explicit WarningLog(std::function<void(std::string_view)> warn)
      : Logger(rocksdb::WARN_LEVEL), warn_(std::move(warn)) {}

  void Logv(const char* /*format*/, va_list /*arguments*/) override {}

  void Logv(rocksdb::InfoLogLevel level, const char* format, va_list arguments) override {
    if (level < rocksdb::WARN_LEVEL || level == rocksdb::HEADER_LEVEL) return;
    std::array<char, 512> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    warn_(line.data());
  }

 private:
  std::function<void(std::string_view)> warn_;
};

Result<> check(const rocksdb::Status& status, std::string_view verb) {
  if (status.ok()) return {};
  return fail("cannot {} the store: {}", verb, status.ToString());
}

// Each opening starts a write-ahead log, and RocksDB never deletes one that stayed empty until
// something is written again.
void remove_empty_logs(const fs::path& directory) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(directory, ignored)) {
    if (entry.path().extension() == ".log" && entry.file_size(ignored) == 0) {
      fs::remove(entry.path(), ignored);
    }
  }
}

rocksdb::Options make_options(std::function<void(std::string_view)> warn) {
  rocksdb::Options options;
  options.create_if_missing = true;
  options.info_log = std::make_shared<WarningLog>(std::move(warn));
  options.compression = rocksdb::kLZ4Compression;
  options.write_buffer_size = kMemtableBytes;
  options.max_open_files = 256;
  // Most daemons live for one command, so nothing is started or set aside for a long life.
  // Each leaves a tiny table, and this style merges those without rewriting the large ones.
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.max_file_opening_threads = 1;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.skip_stats_update_on_db_open = true;
  options.allow_fallocate = false;
  // Indexes are read piecemeal, so that neither opening nor memory grows with the store.
  rocksdb::BlockBasedTableOptions tables;
  tables.block_cache = rocksdb::NewLRUCache(kCacheBytes, 2);
  tables.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  // Most keys that a new sample or an import looks up are absent, and would cost a block of each
  // table.
  tables.filter_policy.reset(rocksdb::NewBloomFilterPolicy(kFilterBitsPerKey));
  tables.partition_filters = true;
  tables.cache_index_and_filter_blocks = true;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(tables));
  return options;
}

}  // namespace

struct Store::Database {
  ~Database() {
    if (handle && !failed &&
        property(rocksdb::DB::Properties::kCurSizeAllMemTables) > kReplayedBytes) {
      handle->Flush({}).PermitUncheckedError();
    }
  }

  // After an Error, it is open for reading if that is possible.
  Result<> open() {
    handle.reset();
    const fs::path directory = database_path(data_dir);
    remove_empty_logs(directory);
    rocksdb::DB* opened = nullptr;
    const rocksdb::Status status = rocksdb::DB::Open(options, directory, &opened);
    failed = !status.ok();
    if (failed) rocksdb::DB::OpenForReadOnly(options, directory, &opened).PermitUncheckedError();
    handle.reset(opened);
    return check(status, "open");
  }

  Result<> check_room() const {
    std::error_code unknown;
    if (fs::space(data_dir, unknown).available >=
        kRoomToReopen + property(rocksdb::DB::Properties::kCurSizeAllMemTables)) {
      return {};
    }
    return fail("the disk of {} is full", data_dir.native());
  }

  Result<std::shared_lock<std::shared_mutex>> hold() {
    std::shared_lock held(replacing);
    if (!handle) return fail("the store is closed until there is room on its disk");
    return held;
  }

  std::uint64_t property(const std::string& name) const {
    std::uint64_t value = 0;
    if (handle) handle->GetIntProperty(name, &value);
    return value;
  }

  // Calls `take` with the iterator at each row of `range`.
  template <class Take>
  Result<> walk(char tag, const Range& range, const Take& take) {
    const auto held = TRIPOD_TRY(hold());
    // Keys are ASCII, so none reaches `beyond`.
    const std::string beyond = range.prefix + '\xff';
    const std::string begin =
        tag + (range.after.empty() ? range.prefix : std::max(range.prefix, range.after + '\0'));
    const std::string end = tag + (range.before.empty() ? beyond : std::min(beyond, range.before));
    if (begin >= end) return {};
    const rocksdb::Slice lower(begin);
    const rocksdb::Slice upper(end);
    rocksdb::ReadOptions bounds;
    bounds.iterate_lower_bound = &lower;
    bounds.iterate_upper_bound = &upper;
    const std::unique_ptr<rocksdb::Iterator> at(handle->NewIterator(bounds));
    range.backwards ? at->SeekToLast() : at->Seek(lower);
    for (std::size_t rows = 0, bytes = 0; at->Valid() && rows < range.limit;) {
      take(std::string(at->key().ToStringView().substr(1)), at->value());
      bytes += at->value().size();
      if (++rows == range.limit || bytes >= range.bytes) break;
      range.backwards ? at->Prev() : at->Next();
    }
    return check(at->status(), "read");
  }

  fs::path data_dir;
  rocksdb::Options options;
  std::shared_mutex replacing;  // Guards `handle`, which resume() replaces.
  std::unique_ptr<rocksdb::DB> handle;
  bool failed = false;
};

Result<Store> Store::open(const fs::path& data_dir, std::function<void(std::string_view)> warn) {
  TRIPOD_TRY(prepare_data_dir(data_dir));
  TRIPOD_TRY(adopt_restored(data_dir));
  TRIPOD_TRY(make_directories(database_path(data_dir)));
  auto database = std::make_unique<Database>();
  database->data_dir = data_dir;
  database->options = make_options(std::move(warn));
  // On a full disk it stays as a failed write leaves it, so that `status` and `prune` still work.
  const Result<> opened = database->open();
  const bool is_only_full = !opened && database->handle && !database->check_room();
  if (!opened && !is_only_full) return tl::unexpected(opened.error());
  return Store(std::move(database));
}

Store::Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}
Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

const fs::path& Store::data_dir() const { return database_->data_dir; }

Result<std::string> Store::read(const std::string& key) const {
  const auto held = TRIPOD_TRY(database_->hold());
  std::string bytes;
  const rocksdb::Status status = database_->handle->Get({}, key, &bytes);
  if (!status.IsNotFound()) TRIPOD_TRY(check(status, "read"));
  return bytes;
}

Result<std::vector<Row<std::string>>> Store::read_range(char tag, const Range& range) const {
  std::vector<Row<std::string>> rows;
  TRIPOD_TRY(database_->walk(tag, range, [&](std::string key, const rocksdb::Slice& value) {
    rows.push_back({std::move(key), value.ToString()});
  }));
  if (range.backwards) std::ranges::reverse(rows);
  return rows;
}

Result<std::vector<std::string>> Store::read_keys(char tag, const Range& range) const {
  std::vector<std::string> keys;
  TRIPOD_TRY(database_->walk(
      tag, range, [&](std::string key, const rocksdb::Slice&) { keys.push_back(std::move(key)); }));
  if (range.backwards) std::ranges::reverse(keys);
  return keys;
}

Result<> Store::write(const Writes& writes, Sync sync) {
  if (writes.empty()) return {};
  rocksdb::WriteBatch batch;
  for (const auto& [key, bytes] : writes) {
    TRIPOD_TRY(check(bytes ? batch.Put(key, *bytes) : batch.Delete(key), "write to"));
  }
  rocksdb::WriteOptions options;
  options.sync = sync == Sync::kPower;
  const auto held = TRIPOD_TRY(database_->hold());
  if (database_->failed) TRIPOD_TRY(database_->check_room());
  const rocksdb::Status status = database_->handle->Write(options, &batch);
  database_->failed |= !status.ok();
  return check(status, "write to");
}

// RocksDB's own recovery polls slowly and gives up on some errors, so the database is opened anew.
Result<> Store::resume() {
  Database& database = *database_;
  if (!database.failed) return {};
  TRIPOD_TRY(database.check_room());
  const std::unique_lock alone(database.replacing, std::try_to_lock);
  if (!alone) return fail("the store is being read");
  return database.open();
}

Result<> Store::snapshot(const fs::path& directory) const {
  const auto held = TRIPOD_TRY(database_->hold());
  rocksdb::Checkpoint* made = nullptr;
  TRIPOD_TRY(check(rocksdb::Checkpoint::Create(database_->handle.get(), &made), "copy"));
  return check(std::unique_ptr<rocksdb::Checkpoint>(made)->CreateCheckpoint(directory), "copy");
}

Result<> Store::compact(const std::stop_token& stop) const {
  const auto held = TRIPOD_TRY(database_->hold());
  std::atomic<bool> cancelled = false;
  const std::stop_callback cancel(stop, [&] { cancelled = true; });
  rocksdb::CompactRangeOptions options;
  options.canceled = &cancelled;
  options.exclusive_manual_compaction = false;
  return check(database_->handle->CompactRange(options, nullptr, nullptr), "compact");
}

std::uint64_t Store::size() const {
  const std::shared_lock held(database_->replacing);
  return database_->property(rocksdb::DB::Properties::kLiveSstFilesSize);
}

}  // namespace tripod::store
