#include "tools/sheet.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/lower_case.h"
#include "base/trim.h"
#include "base/typed_text.h"

namespace tripod::tools {
namespace {

using Lines = std::span<const std::string_view>;

// Takes the lines of one row off `lines`. Nothing if they end inside a quoted cell.
std::optional<std::vector<std::string>> take_row(Lines& lines, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  do {
    if (lines.empty()) return std::nullopt;
    const std::string_view line = lines.front();
    lines = lines.subspan(1);
    for (std::size_t at = 0; at < line.size(); ++at) {
      std::string& cell = cells.back();
      if (quoted && line.substr(at).starts_with("\"\"")) {
        cell += line[at++];
      } else if (line[at] == '"' && (quoted || trim(cell).empty())) {
        quoted = !quoted;
      } else if (line[at] == separator && !quoted) {
        cells.emplace_back();
      } else {
        cell += line[at];
      }
    }
    if (quoted) cells.back() += ' ';
  } while (quoted);
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

std::optional<char> separator_of(std::string_view line, std::string_view column) {
  for (const char separator : {'\t', ',', ';'}) {
    Lines alone(&line, 1);
    const auto cells = take_row(alone, separator);
    if (cells && cells->size() > 1 && std::ranges::count(*cells, column, lower_case) > 0) {
      return separator;
    }
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<SheetRow>> read_sheet(std::string_view text, std::string_view column) {
  const std::vector<std::string_view> all = lines_of(text);
  std::vector<SheetRow> rows;
  std::optional<char> separator;
  for (Lines lines = all; !lines.empty();) {
    const bool is_comment = lines.front().starts_with('#');
    if (!separator && !is_comment) separator = separator_of(lines.front(), column);
    if (!separator || is_comment) {
      lines = lines.subspan(1);
      continue;
    }
    const std::size_t number = all.size() - lines.size() + 1;
    auto cells = take_row(lines, *separator);
    if (!cells) return fail("line {}: a quotation mark opens a cell, and none closes it", number);
    while (!cells->empty() && cells->back().empty()) cells->pop_back();
    if (!cells->empty()) rows.push_back({number, *std::move(cells)});
  }
  return rows;
}

}  // namespace tripod::tools
