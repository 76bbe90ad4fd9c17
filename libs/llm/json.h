// nlohmann-json, for this library's sources only.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string_view>

namespace tripod::llm {

using Json = nlohmann::ordered_json;

// A discarded value unless `text` is JSON. What is nested deeper than any reply needs is left out,
// since copying and printing recurse.
inline Json parse_json(std::string_view text) {
  constexpr int kMaxDepth = 16;
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxDepth; };
  return Json::parse(text, is_shallow, /*allow_exceptions=*/false);
}

inline std::string print_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// These three take whatever a server sent: what is absent or of another type is null, empty or 0.
inline const Json& at(const Json& json, const char* key) {
  static const Json kAbsent;
  return json.contains(key) ? json[key] : kAbsent;
}

inline std::string text_of(const Json& json) {
  return json.is_string() ? json.get<std::string>() : "";
}

inline std::uint32_t count_of(const Json& json) {
  // Far above any context, and low enough that a job's sum cannot wrap.
  constexpr std::uint64_t kMaxCount = 10'000'000;
  return json.is_number_unsigned() ? std::min(json.get<std::uint64_t>(), kMaxCount) : 0;
}

}  // namespace tripod::llm
