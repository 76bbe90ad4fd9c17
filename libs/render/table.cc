#include "render/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/split.h"
#include "base/text.h"

namespace tripod::render {
namespace {

using Kind = Cell::Kind;

constexpr int kFewSamples = 3;
constexpr std::size_t kBarWidth = 10;
// A longer word pushes its own row aside, and no other.
constexpr std::size_t kWidestColumn = 24;

bool wraps(const Cell& cell) {
  return cell.kind == Kind::kWords || cell.kind == Kind::kProse || cell.kind == Kind::kCode;
}

bool is_numeric(const Cell& cell) { return cell.kind == Kind::kNumber || cell.kind == Kind::kBar; }

// Several samples stand below the row, as wrapping cells do.
bool is_column(const Cell& cell, const std::string& heading) {
  return !wraps(cell) && (cell.kind != Kind::kSamples || heading == "SHA-256");
}

std::string plain(const Cell& cell) {
  if (cell.kind != Kind::kSamples) return cell.text;
  std::vector<std::string> hashes;
  hashes.reserve(cell.samples.size());
  for (const std::string& hash : cell.samples) hashes.push_back(short_hash(hash));
  return join(hashes, " ");
}

void put_column(Page& page, const Cell& cell, std::size_t width) {
  if (!is_numeric(cell)) {
    page.put(plain(cell), cell.kind == Kind::kBadge ? ink_of(cell.tone) : Ink::kDim);
    return;
  }
  page.put(fmt::format("{:>{}}", cell.text, width));
  if (cell.kind != Kind::kBar) return;
  const auto length = static_cast<std::size_t>(std::clamp(cell.share, 0.0, 1.0) * (kBarWidth - 1));
  page.put(" " + std::string(length + 1, '#'), ink_of(cell.tone));
}

// The short cells in columns, and to their right the others, each on lines of its own, and then
// all their notes.
void put_row(Page& page, const Table& table, const std::vector<Cell>& row,
             const std::vector<std::size_t>& widths) {
  std::size_t margin = 2;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (widths[i] == 0) continue;
    if (!plain(row[i]).empty()) put_column(page.tab(margin), row[i], widths[i]);
    margin += widths[i] + 2 + (row[i].kind == Kind::kBar ? kBarWidth + 1 : 0);
  }
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (is_column(row[i], table.columns[i])) continue;
    const Cell& cell = row[i];
    notes.push_back(cell.kind == Kind::kSamples ? around("such as ", plain(cell)) : cell.note);
    const auto lines = cell.kind == Kind::kProse ? split(cell.text, '\n')
                                                 : std::vector<std::string_view>{cell.text};
    for (const std::string_view line : lines) {
      if (!line.empty())
        page.tab(margin).wrap(line, cell.samples.empty() ? Ink::kPlain : Ink::kBold).end();
    }
  }
  if (const std::string below = join(notes, "; "); !below.empty())
    page.tab(margin).wrap(below, Ink::kDim).end();
  if (page.column() > 0) page.end();
}

// Words and badges explain themselves, but numbers do not.
void put_headings(Page& page, const Table& table, std::vector<std::size_t>& widths) {
  const std::vector<Cell>& first = table.rows[0];
  if (std::ranges::none_of(first, is_numeric)) return;
  std::size_t margin = 2;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (widths[i] == 0) continue;
    const bool is_bar = first[i].kind == Kind::kBar;
    if (!is_bar) widths[i] = std::max(widths[i], table.columns[i].size());
    page.tab(margin).put(table.columns[i], Ink::kDim);
    margin += widths[i] + 2 + (is_bar ? kBarWidth + 1 : 0);
  }
  if (const auto words = std::ranges::find_if(first, wraps); words != first.end()) {
    page.tab(margin).put(table.columns[words - first.begin()], Ink::kDim);
  }
  page.end();
}

}  // namespace

Cell words(std::string text, std::string note) {
  return {.text = std::move(text), .note = std::move(note)};
}

Cell word(std::string text) { return {.kind = Kind::kWord, .text = std::move(text)}; }

Cell badge(const std::string& text, const std::string& tone) {
  return {.kind = Kind::kBadge, .text = text, .tone = tone.empty() ? text : tone};
}

Cell number(std::uint64_t value) { return {.kind = Kind::kNumber, .text = digits(value)}; }

Cell bar(std::uint64_t value, std::uint64_t most, std::string tone) {
  return {.kind = Kind::kBar,
          .text = digits(value),
          .tone = std::move(tone),
          .share = most == 0 ? 0 : static_cast<double>(value) / static_cast<double>(most)};
}

Cell samples(const List<std::string>& hashes) {
  return {.kind = Kind::kSamples,
          .samples = {hashes.begin(), hashes.begin() + std::min(hashes.size(), kFewSamples)}};
}

Cell app_cell(const std::string& sha256, std::string_view label, std::string_view package,
              std::string_view file) {
  std::vector<std::string> names;
  for (const std::string_view name : {label, package, file}) {
    if (!name.empty()) names.push_back(shorten(name, 2 * kMaxNameBytes));
  }
  const std::string best = names.empty() ? short_hash(sha256) : std::exchange(names[0], "");
  return {.text = best, .note = join(names), .samples = {sha256}};
}

std::string Table::omission() const {
  return omitted == 0 ? "" : digits(omitted) + " more not shown: see --format json";
}

void put_table(Page& page, const Table& table) {
  if (table.rows.empty()) return;
  std::vector<std::size_t> widths(table.columns.size());
  for (const std::vector<Cell>& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!is_column(row[i], table.columns[i])) continue;
      widths[i] = std::max(widths[i], std::min(plain(row[i]).size(), kWidestColumn));
    }
  }
  page.section(table.title);
  if (!table.remark.empty()) page.tab(2).wrap(table.remark, Ink::kDim).end();
  put_headings(page, table, widths);
  for (const std::vector<Cell>& row : table.rows) put_row(page, table, row, widths);
  if (table.omitted > 0) page.tab(2).put(table.omission(), Ink::kDim).end();
}

}  // namespace tripod::render
