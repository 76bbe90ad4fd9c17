// The RocksDB database: typed tables of Protobuf records. Only tripodd opens it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::store {

class Batch;
struct ReportChange;
using ReportWatcher = std::function<Result<>(Batch&, const ReportChange&)>;

// Records of one type, under keys that start with `tag`.
template <class Record>
struct Table {
  char tag;

  std::string key(std::string_view name) const { return tag + std::string(name); }
};

template <class Record>
struct Row {
  std::string key;
  Record record;
};

struct Range {
  std::string prefix;
  std::string after;  // A key to start beyond.
  std::size_t limit = SIZE_MAX;
  bool backwards = false;        // From the last key with `prefix`; not with `after`.
  std::string before;            // If not empty, a key to stop short of.
  std::size_t bytes = SIZE_MAX;  // No row is added once the rows hold this much.
};

enum class Sync {
  kProcess,  // Survives the death of the process.
  kPower,    // Survives the loss of power, as does everything written before it.
};

// Any thread may read. Only one may write, since a Batch reads what it is about to change.
class Store {
 public:
  // The caller must hold the daemon's lock. `warn` gets RocksDB's warnings, on any thread.
  static Result<Store> open(const std::filesystem::path& data_dir,
                            std::function<void(std::string_view)> warn);
  Store(Store&&) noexcept;
  ~Store();

  const std::filesystem::path& data_dir() const;

  // An empty record if there is none.
  template <class Record>
  Result<Record> get(Table<Record> table, std::string_view key) const {
    return parse<Record>(TRIPOD_TRY(read(table.key(key))));
  }

  // In the order of their keys.
  template <class Record>
  Result<std::vector<Row<Record>>> scan(Table<Record> table, const Range& range) const {
    std::vector<Row<Record>> rows;
    for (auto& [key, bytes] : TRIPOD_TRY(read_range(table.tag, range))) {
      rows.push_back({std::move(key), TRIPOD_TRY(parse<Record>(bytes))});
    }
    return rows;
  }

  template <class Record>
  Result<std::vector<std::string>> keys(Table<Record> table, const Range& range) const {
    return read_keys(table.tag, range);
  }

  // `watcher` adds to each batch that writes a current report. See store/reports.h.
  void watch_reports(ReportWatcher watcher) { watchers_.push_back(std::move(watcher)); }
  const std::vector<ReportWatcher>& report_watchers() const { return watchers_; }

  // After a write has failed, makes the store writable again; an Error while there is no room.
  Result<> resume();

  // Puts the database as it is at one moment into the new `directory`, by hard links where it can.
  // This and the next are slow, and for any thread.
  Result<> snapshot(const std::filesystem::path& directory) const;
  // Rewrites the database without what was erased. It needs up to size() bytes free.
  Result<> compact(const std::stop_token& stop = {}) const;
  std::uint64_t size() const;

 private:
  friend class Batch;
  struct Database;
  using Writes = std::map<std::string, std::optional<std::string>>;

  explicit Store(std::unique_ptr<Database> database);

  template <class Record>
  static Result<Record> parse(const std::string& bytes) {
    Record record;
    if (!record.ParseFromString(bytes)) return fail("a stored {} is damaged", record.GetTypeName());
    return record;
  }

  Result<std::string> read(const std::string& key) const;
  Result<std::vector<Row<std::string>>> read_range(char tag, const Range& range) const;
  Result<std::vector<std::string>> read_keys(char tag, const Range& range) const;
  Result<> write(const Writes& writes, Sync sync);

  std::unique_ptr<Database> database_;
  std::vector<ReportWatcher> watchers_;
};

// Changes that are stored all together or not at all. It reads its own writes.
class Batch {
 public:
  explicit Batch(Store& store) : store_(store) {}

  // Without this batch's writes.
  const Store& store() const { return store_; }

  template <class Record>
  Result<Record> get(Table<Record> table, std::string_view key) const {
    const auto written = writes_.find(table.key(key));
    if (written == writes_.end()) return store_.get(table, key);
    return Store::parse<Record>(written->second.value_or(""));
  }

  template <class Record>
  void put(Table<Record> table, std::string_view key, const Record& record) {
    writes_[table.key(key)] = record.SerializeAsString();
  }

  template <class Record>
  void erase(Table<Record> table, std::string_view key) {
    writes_[table.key(key)] = std::nullopt;
  }

  Result<> commit(Sync sync) { return store_.write(std::exchange(writes_, {}), sync); }

 private:
  Store& store_;
  Store::Writes writes_;
};

}  // namespace tripod::store
