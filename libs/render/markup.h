// HTML that is safe by construction: markup comes only from literals, and all else is escaped.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tripod::render {

class Html {
 public:
  Html() = default;
  // Text, for an element or a quoted attribute: printable, with its URLs defanged.
  Html(std::string_view raw);
  Html(const std::string& raw) : Html(std::string_view(raw)) {}
  Html(const char* raw) : Html(std::string_view(raw)) {}
  Html(std::integral auto number) : markup_(std::to_string(number)) {}

  // Text whose URLs stay as they are, for the code browser and for what a user has typed.
  static Html verbatim(std::string_view raw);
  // Only for our own files.
  static Html trusted(std::string_view markup);
  static Html fill(std::string_view pattern, std::initializer_list<Html> values);

  Html& operator+=(const Html& more) { return markup_ += more.markup_, *this; }
  bool empty() const { return markup_.empty(); }
  const std::string& str() const { return markup_; }

 private:
  std::string markup_;
};

// A literal with a {} for each of kValues, which the compiler counts.
template <std::size_t kValues>
struct Pattern {
  consteval Pattern(const char* literal) : text(literal) {
    std::size_t holes = 0;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      holes += text[at] == '{' && text[at + 1] == '}' ? 1 : 0;
    }
    if (holes != kValues) throw "the pattern does not fit its values";
  }
  std::string_view text;
};

template <class... Values>
Html html(Pattern<sizeof...(Values)> pattern, const Values&... values) {
  return Html::fill(pattern.text, {Html(values)...});
}

// Nothing if `content` is empty.
inline Html unless_empty(Pattern<1> pattern, const Html& content) {
  return content.empty() ? Html() : html(pattern, content);
}

}  // namespace tripod::render
