// What every Answer is made with.
#pragma once

#include <algorithm>
#include <span>

#include "base/notes.h"
#include "base/text.h"
#include "proto/query.pb.h"

namespace tripod::extract {

inline constexpr std::uint32_t kPageItems = 2000;
inline constexpr std::uint32_t kPageBytes = 1 << 20;

// The part of `all` that `query` asks for. Sets `answer.next`.
template <class Items>
std::span<const typename Items::value_type> page(const Items& all, const pb::Query& query,
                                                 pb::Answer& answer, std::uint32_t most) {
  const std::size_t start = std::min<std::size_t>(query.start(), all.size());
  const std::size_t size = std::min<std::size_t>(
      all.size() - start, query.limit() == 0 ? most : std::min(query.limit(), most));
  answer.set_next(start + size < all.size() ? start + size : 0);
  return std::span(all).subspan(start, size);
}

// Whatever the case of ASCII letters.
inline bool holds(std::string_view text, std::string_view part) {
  const auto lower = [](char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
  };
  return !std::ranges::search(text, part, {}, lower, lower).empty();
}

inline pb::StringInfo string_info(std::string_view raw, std::size_t use_count) {
  constexpr std::size_t kMaxStringBytes = 4096;
  pb::StringInfo info;
  info.set_value(shorten(to_utf8(raw.substr(0, kMaxStringBytes + 4)), kMaxStringBytes));
  info.set_use_count(use_count);
  return info;
}

// Copies anomalies and gaps into a Bundle or an Answer.
template <class Message>
void add_notes(const Notes& notes, Message& message) {
  for (const pb::Anomaly& anomaly : notes.anomalies()) *message.add_anomalies() = anomaly;
  for (pb::Gap& gap : notes.gaps()) *message.add_gaps() = std::move(gap);
}

}  // namespace tripod::extract
