#include "client/path_list.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/ascii.h"
#include "base/file.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "base/trim.h"
#include "base/typed_text.h"
#include "base/unhex.h"
#include "client/inputs.h"

namespace tripod::client {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxListBytes = 256 << 20;
constexpr std::size_t kFewestHashDigits = 32;

std::string from_url(std::string_view url) {
  url.remove_prefix(std::min(url.find('/', std::string_view("file://").size()), url.size()));
  std::string path;
  for (std::size_t at = 0; at < url.size(); ++at) {
    const std::string byte = url[at] == '%' ? unhex(url.substr(at + 1, 2)).value_or("") : "";
    const bool escaped = !byte.empty() && byte[0] != '\0';
    path += escaped ? byte[0] : url[at];
    if (escaped) at += 2;
  }
  return path;
}

std::string tidy(std::string_view line) {
  line = trim(line);
  const auto [hash, rest] = split_once(line, " ");
  if (hash.size() >= kFewestHashDigits && is_hex(lower_case(hash)) &&
      (rest.starts_with(' ') || rest.starts_with('*'))) {
    line = rest.substr(1);
  }
  if (line.size() >= 2 && line.front() == line.back() && (line[0] == '"' || line[0] == '\'')) {
    line = line.substr(1, line.size() - 2);
  }
  if (line.starts_with("file://")) return from_url(line);
  const char* home = std::getenv("HOME");
  if (line.starts_with("~/") && home != nullptr) return home + std::string(line.substr(1));
  return std::string(line);
}

// Empty if the line names nothing.
std::string resolve(std::string_view line, const fs::path& beside) {
  const std::string tidied = tidy(line);
  std::string slashed = tidied;
  std::ranges::replace(slashed, '\\', '/');
  for (const std::string& path : {std::string(line), tidied, slashed}) {
    if (path.empty()) continue;
    for (const fs::path& place : {fs::path(path), beside / path}) {
      if (access(place.c_str(), F_OK) == 0) return place;
    }
  }
  return trim(line).starts_with('#') ? "" : tidied;
}

Result<std::vector<std::string>> read_paths(const std::string& list) {
  const std::string text =
      TRIPOD_TRY(read_stream(list, kMaxListBytes).and_then(without_byte_order_mark));
  const bool by_nul = text.find('\0') != std::string::npos;
  if (text.starts_with("PK\3\4") || text.starts_with("dex\n") || text.starts_with("\x1f\x8b") ||
      text.find(std::string(2, '\0')) != std::string::npos) {
    return fail("it is not text; name a sample or an archive without --from");
  }
  std::vector<std::string> paths;
  for (const std::string_view line : by_nul ? split(text, '\0') : lines_of(text)) {
    if (line.size() > PATH_MAX) return fail("a line is too long for a path");
    if (std::string path = resolve(line, fs::path(list).parent_path()); !path.empty())
      paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace

Result<std::vector<std::string>> read_path_list(const std::string& list) {
  return read_paths(list).map_error([&](const Error& error) {
    return Error{fmt::format("the list {}: {}", list, error.message)};
  });
}

}  // namespace tripod::client
