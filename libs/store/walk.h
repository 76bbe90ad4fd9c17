// Going through more rows than should be in memory at once.
#pragma once

#include "store/store.h"

namespace tripod::store {

// Calls `take`, which returns a Result<>, with each Row under `prefix`, in the order of their keys.
template <class Record, class Take>
Result<> walk(const Store& store, Table<Record> table, std::string prefix, const Take& take) {
  for (Range range{.prefix = std::move(prefix), .limit = 1024, .bytes = 4 << 20};;) {
    std::vector<Row<Record>> rows = TRIPOD_TRY(store.scan(table, range));
    if (rows.empty()) return {};
    range.after = rows.back().key;
    for (Row<Record>& row : rows) TRIPOD_TRY(take(row));
  }
}

}  // namespace tripod::store
