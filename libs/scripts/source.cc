#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "scripts/lexer.h"

namespace tripod::scripts {
namespace {

constexpr std::size_t kPartBytes = 4096;
constexpr std::size_t kShortLine = 60;
constexpr std::size_t kLongLine = 200;

// Minified code has no lines of its own, so it is cut after a statement, or failing that anywhere.
std::size_t line_size(std::string_view text) {
  const std::string_view most = text.substr(0, kLongLine);
  if (const std::size_t end = most.find('\n'); end != std::string_view::npos) return end + 1;
  if (most.size() == text.size()) return most.size();
  for (const std::string_view marks : {";{}", ", "}) {
    const auto* cut =
        std::find_first_of(most.begin() + kShortLine, most.end(), marks.begin(), marks.end());
    if (cut != most.end()) return cut + 1 - most.begin();
  }
  std::size_t size = kLongLine;
  while (size > kShortLine && is_continuation(text[size])) --size;
  return size;
}

// Metro starts each module on a line of its own.
std::size_t part_size(std::string_view text) {
  std::size_t size = line_size(text);
  while (size < std::min(text.size(), kPartBytes) &&
         (size <= kShortLine || !text.substr(size - 1).starts_with("\n__d(")))
    size += line_size(text.substr(size));
  return size;
}

// The first `size` bytes of `text`, which is cut as part_size cut it.
Lines list(std::string_view text, std::size_t size, std::uint32_t start) {
  Lines lines;
  for (std::size_t at = 0; at < size;) {
    const std::size_t length = line_size(text.substr(at));
    std::string line(text.substr(at, length));
    line.erase(line.find_last_not_of(" \t\r\n") + 1);
    std::ranges::replace(line, '\t', ' ');
    if (!line.empty()) lines.push_back({static_cast<std::uint32_t>(start + at), printable(line)});
    at += length;
  }
  return lines;
}

}  // namespace

void add_source(Script& script, const Source& source) {
  if (source.text.empty() || !script.spend(source.text.size())) return;
  const auto offset_of = [&](std::string_view text) {
    return static_cast<std::uint32_t>(text.data() - as_text(script.bytes()).data());
  };
  std::uint32_t part = script.parts().size();
  for (std::string_view rest = source.text; !rest.empty();) {
    const std::size_t size = part_size(rest);
    const std::uint32_t start = offset_of(rest);
    const auto lines = [=] { return list(rest, size, start); };
    if (script.add_part({source.label, source.library, lines, rest.substr(0, size), start}) ==
        Script::kNone)
      return;
    rest.remove_prefix(size);
  }
  const auto add = [&](Token token) {
    const std::uint32_t offset = offset_of(token.raw);
    while (part + 1 < script.parts().size() && script.parts()[part + 1].start <= offset) ++part;
    std::string_view text = token.raw;
    if (token.has_escapes) {
      const std::string decoded = unescape(text, source.syntax);
      const Literal* known = script.find(decoded);
      if (known == nullptr && !script.problem().empty()) return;
      text = known != nullptr ? known->text : script.keep(decoded);
    }
    script.use(script.intern(text), {part, offset}, token.role);
  };
  script.add_code_size(each_token(source.text, source.syntax, add));
}

}  // namespace tripod::scripts
