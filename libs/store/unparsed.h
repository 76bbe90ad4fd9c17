// Reading records that are only to be handed on or measured. Parsing is most of what a read costs.
#pragma once

#include "store/store.h"

namespace tripod::store {

// Stands in for a message, under the names that Store calls.
struct Unparsed {
  std::string bytes;

  // NOLINTBEGIN(readability-identifier-naming)
  bool ParseFromString(const std::string& stored) {
    bytes = stored;
    return true;
  }
  static std::string GetTypeName() { return "record"; }
  // NOLINTEND(readability-identifier-naming)
};

template <class Record>
constexpr Table<Unparsed> unparsed(Table<Record> table) {
  return {table.tag};
}

}  // namespace tripod::store
