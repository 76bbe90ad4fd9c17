// The RocksDB database: typed tables of Protobuf records. Only tripodd opens it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace rocksdb {
class DB;
}

namespace tripod::store {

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
  bool backwards = false;  // From the last key with `prefix`; not with `after`.
};

enum class Sync {
  kProcess,  // Survives the death of the process.
  kPower,    // Survives the loss of power, as does everything written before it.
};

class Store {
 public:
  // The caller must hold the daemon's lock. `warn` gets RocksDB's warnings, on any thread.
  static Result<Store> open(const std::filesystem::path& data_dir,
                            std::function<void(std::string_view)> warn);
  Store(Store&&) noexcept;
  ~Store();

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

 private:
  friend class Batch;
  using Writes = std::map<std::string, std::optional<std::string>>;

  explicit Store(std::unique_ptr<rocksdb::DB> database);

  template <class Record>
  static Result<Record> parse(const std::string& bytes) {
    Record record;
    if (!record.ParseFromString(bytes)) return fail("a stored {} is damaged", record.GetTypeName());
    return record;
  }

  Result<std::string> read(const std::string& key) const;
  Result<std::vector<Row<std::string>>> read_range(char tag, const Range& range) const;
  Result<> write(const Writes& writes, Sync sync);

  std::unique_ptr<rocksdb::DB> database_;
};

// Changes that are stored all together or not at all. It reads its own writes.
class Batch {
 public:
  explicit Batch(Store& store) : store_(store) {}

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
