// A report in text or Markdown, cut into the pieces that can each be true or false.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tripod::audit {

// A sentence, an item of a list, a row of a table, a heading, or a line of a listing.
struct Statement {
  enum class Form { kProse, kHeading, kListing };

  std::uint32_t line = 0;
  std::string section;  // The heading above it, and for a row its table's.
  std::string text;     // Without markup, but for the backticks around code.
  Form form = Form::kProse;
};

// The targets of links and any section of references are left out: they are not about the sample.
std::vector<Statement> statements_in(std::string text);

}  // namespace tripod::audit
