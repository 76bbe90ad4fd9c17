#include "store/store.h"

#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "store/directory.h"

namespace tripod::store {
namespace {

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
void remove_empty_logs(const std::filesystem::path& directory) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (entry.path().extension() == ".log" && entry.file_size(ignored) == 0) {
      std::filesystem::remove(entry.path(), ignored);
    }
  }
}

}  // namespace

Result<Store> Store::open(const std::filesystem::path& data_dir,
                          std::function<void(std::string_view)> warn) {
  TRIPOD_TRY(prepare_data_dir(data_dir));
  TRIPOD_TRY(make_directories(data_dir / "store"));
  remove_empty_logs(data_dir / "store");
  rocksdb::Options options;
  options.create_if_missing = true;
  options.info_log = std::make_shared<WarningLog>(std::move(warn));
  options.compression = rocksdb::kLZ4Compression;
  options.write_buffer_size = 16 << 20;
  options.max_open_files = 256;
  // Most daemons live for one command, so nothing is started or set aside for a long life.
  // Each leaves a tiny table, and this style merges those without rewriting the large ones.
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.max_file_opening_threads = 1;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.skip_stats_update_on_db_open = true;
  options.allow_fallocate = false;
  rocksdb::DB* database = nullptr;
  TRIPOD_TRY(check(rocksdb::DB::Open(options, data_dir / "store", &database), "open"));
  return Store(std::unique_ptr<rocksdb::DB>(database));
}

Store::Store(std::unique_ptr<rocksdb::DB> database) : database_(std::move(database)) {}
Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

Result<std::string> Store::read(const std::string& key) const {
  std::string bytes;
  const rocksdb::Status status = database_->Get({}, key, &bytes);
  if (!status.IsNotFound()) TRIPOD_TRY(check(status, "read"));
  return bytes;
}

Result<std::vector<Row<std::string>>> Store::read_range(char tag, const Range& range) const {
  // Keys are ASCII, so none reaches `end`.
  const std::string begin = tag + std::max(range.prefix, range.after + '\0');
  const std::string end = tag + range.prefix + '\xff';
  const rocksdb::Slice lower(begin);
  const rocksdb::Slice upper(end);
  rocksdb::ReadOptions options;
  options.iterate_lower_bound = &lower;
  options.iterate_upper_bound = &upper;
  const std::unique_ptr<rocksdb::Iterator> at(database_->NewIterator(options));
  std::vector<Row<std::string>> rows;
  range.backwards ? at->SeekToLast() : at->SeekToFirst();
  while (at->Valid() && rows.size() < range.limit) {
    rows.push_back({at->key().ToString().substr(1), at->value().ToString()});
    range.backwards ? at->Prev() : at->Next();
  }
  TRIPOD_TRY(check(at->status(), "read"));
  if (range.backwards) std::ranges::reverse(rows);
  return rows;
}

Result<> Store::write(const Writes& writes, Sync sync) {
  if (writes.empty()) return {};
  rocksdb::WriteBatch batch;
  for (const auto& [key, bytes] : writes) {
    TRIPOD_TRY(check(bytes ? batch.Put(key, *bytes) : batch.Delete(key), "write to"));
  }
  rocksdb::WriteOptions options;
  options.sync = sync == Sync::kPower;
  return check(database_->Write(options, &batch), "write to");
}

}  // namespace tripod::store
