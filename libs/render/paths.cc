#include "render/paths.h"

#include <fmt/core.h>

#include "base/ascii.h"

namespace tripod::render {

std::string percent_encoded(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char c : text) {
    const bool plain = is_alphanumeric(c) || kept.find(c) != std::string_view::npos;
    plain ? out += c : out += fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  }
  return out;
}

std::string address(std::string path, const Parameters& parameters) {
  for (char mark = '?'; const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    path += fmt::format("{}{}={}", std::exchange(mark, '&'), name, percent_encoded(value));
  }
  return path;
}

std::string sample_path(std::string_view sha256) { return "/sample/" + percent_encoded(sha256); }

std::string batch_path(const std::string& name) { return address("/batch", {{"name", name}}); }

std::string search_path(const std::string& field, const std::string& value) {
  return address("/samples", {{field, value}});
}

std::string CodePaths::to(pb::Query::Kind kind, const std::string& subject,
                          std::uint32_t start) const {
  return address(sample_path(sha256) + "/code",
                 {{"kind", pb::Query::Kind_Name(kind)},
                  {"subject", subject},
                  {"origin", origin},
                  {"start", start == 0 ? "" : std::to_string(start)}});
}

std::string CodePaths::to(const pb::CodePoint& point) const {
  return fmt::format("{}&at={}#cited", to(pb::Query::method, point.method()), point.offset());
}

}  // namespace tripod::render
