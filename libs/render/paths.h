// The addresses of the web pages. Each result is percent-encoded.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/query.pb.h"

namespace tripod::render {

// `text` with every byte as %XX, but for ASCII letters, digits and those of `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept = "-._~");

// Parameters with no value are left out.
using Parameters = std::vector<std::pair<std::string, std::string>>;
std::string address(std::string path, const Parameters& parameters);

std::string sample_path(std::string_view sha256);
std::string batch_path(const std::string& name);
std::string search_path(const std::string& field, const std::string& value);

// Places in the code browser, for one sample or one app inside it.
struct CodePaths {
  std::string sha256;
  std::string origin;

  std::string to(pb::Query::Kind kind, const std::string& subject = "",
                 std::uint32_t start = 0) const;
  // The method, with that line marked.
  std::string to(const pb::CodePoint& point) const;
};

}  // namespace tripod::render
