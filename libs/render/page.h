// Laying out text for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "render/terminal.h"

namespace tripod::render {

enum class Ink { kPlain, kBold, kDim, kRed, kYellow, kGreen, kCyan };

// The ink of a label, a severity or a state.
Ink ink_of(std::string_view tone);

// Every piece of text passes through printable() here, so callers hand it over raw.
class Page {
 public:
  enum class Urls { kAsTheyAre, kDefanged };

  Page(const Style& style, Urls urls) : style_(style), urls_(urls) {}

  // Each of these continues the current line.
  Page& put(std::string_view text, Ink ink = Ink::kPlain);
  // Spaces up to `column`, or one space if the line is already there.
  Page& tab(std::size_t column);
  // An offset or an address, and a gap.
  Page& position(const std::string& digits);
  // Breaks between words at the page's width, and continues under the column where it began.
  Page& wrap(std::string_view text, Ink ink = Ink::kPlain);

  void end();

  // A heading, set off from what is above it.
  void section(std::string_view title);

  // Starts a line with `label` at `indent`, and moves to where its value goes.
  Page& label(std::size_t indent, std::string_view label);
  // A label and its wrapped value, or nothing if the value is empty.
  void field(std::size_t indent, std::string_view label, std::string_view value);

  std::size_t column() const { return column_; }
  std::string take() { return std::move(out_); }

 private:
  std::string inert(std::string_view text) const;
  void append(std::string_view inert_text, Ink ink);

  Style style_;
  Urls urls_;
  std::string out_;
  std::size_t column_ = 0;
};

// "a.invalid" as "a[.]invalid", so that no terminal or mail program makes a link of it.
std::string defang_host(std::string_view host);

// `text` with each network URL in it written as hxxps://a[.]invalid/path.
std::string defang_urls(std::string_view text);

// An indicator's value, be it a URL or a host.
std::string defang(std::string_view indicator);

}  // namespace tripod::render
