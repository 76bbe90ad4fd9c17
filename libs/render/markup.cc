#include "render/markup.h"

#include "base/split.h"
#include "base/text.h"
#include "render/page.h"

namespace tripod::render {

Html::Html(std::string_view raw) : Html(verbatim(defang_urls(raw))) {}

Html Html::verbatim(std::string_view raw) {
  Html text;
  for (const char c : printable(raw)) {
    const char* entity = c == '&'    ? "&amp;"
                         : c == '<'  ? "&lt;"
                         : c == '>'  ? "&gt;"
                         : c == '"'  ? "&quot;"
                         : c == '\'' ? "&#39;"
                                     : nullptr;
    entity == nullptr ? text.markup_ += c : text.markup_ += entity;
  }
  return text;
}

Html Html::trusted(std::string_view markup) {
  Html ours;
  ours.markup_ = markup;
  return ours;
}

Html Html::fill(std::string_view pattern, std::initializer_list<Html> values) {
  Html filled;
  for (const Html& value : values) {
    const auto [before, rest] = split_once(pattern, "{}");
    filled.markup_.append(before).append(value.markup_);
    pattern = rest;
  }
  filled.markup_ += pattern;
  return filled;
}

}  // namespace tripod::render
