// Splitting samples among machines by their hash.
#pragma once

#include <charconv>
#include <string_view>

#include "proto/task.pb.h"

namespace tripod::store {

// The first 16 digits of `sha256`, as a number, modulo the count.
inline bool in_shard(const pb::Shard& shard, std::string_view sha256) {
  const std::string_view digits = sha256.substr(0, 16);
  std::uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number, 16);
  return shard.count() == 0 || number % shard.count() == shard.index();
}

}  // namespace tripod::store
