// nlohmann-json, for this library's sources only.
#pragma once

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

}  // namespace tripod::llm
