#include "render/code_html.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "render/words.h"

namespace tripod::render {
namespace {

constexpr std::uint32_t kMaxDepth = 20;

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"break",   "case",   "catch",        "continue", "default",    "do",  "else",
     "finally", "for",    "goto",         "if",       "instanceof", "new", "return",
     "super",   "switch", "synchronized", "this",     "throw",      "try", "while"});

bool in_word(char c) { return is_alphanumeric(c) || c == '_' || c == '$' || (c & 0x80) != 0; }

struct Token {
  std::size_t size;
  std::string_view style;
};

Token first_token(std::string_view text) {
  if (text.starts_with("//")) return {text.size(), "comment"};
  if (text.starts_with("/*")) return {std::min(text.find("*/", 2), text.size() - 2) + 2, "comment"};
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t at = 1;
    while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
    return {std::min(at + 1, text.size()), "string"};
  }
  const std::string_view word =
      text.substr(0, std::ranges::find_if_not(text, in_word) - text.begin());
  if (word.empty()) return {1, ""};
  if (is_digit(word[0]) || word == "null" || word == "true" || word == "false") {
    return {word.size(), "literal"};
  }
  return {word.size(), std::ranges::count(kKeywords, word) > 0 ? "keyword" : ""};
}

}  // namespace

Html highlighted(std::string_view line) {
  Html out;
  while (!line.empty()) {
    const auto [size, style] = first_token(line);
    const Html text = Html::verbatim(line.substr(0, size));
    // A long line breaks before a call in a chain.
    if (line[0] == '.') out += html("<wbr>");
    out += style.empty() ? text : html(R"(<span class="{}">{}</span>)", style, text);
    line.remove_prefix(size);
  }
  return out;
}

bool holds(const pb::CodeLine& line, std::uint32_t offset) {
  return (!line.structural() && line.offset() == offset) ||
         std::ranges::count(line.folded(), offset) > 0;
}

Html code_line(const pb::CodeLine& line, std::string_view text, bool marked, const Html& after) {
  return html("<li{}><span class=\"at\">{}</span><span class=\"text\">{}{}</span>{}</li>\n",
              marked ? html(R"( class="marked")") : Html(), position(line),
              std::string(2 * std::min(line.depth(), kMaxDepth), ' '), highlighted(text), after);
}

}  // namespace tripod::render
