// Lists as data, so that the terminal, Markdown and HTML each draw them in one place.
#pragma once

#include <string>
#include <vector>

#include "render/facts.h"

namespace tripod::pb {
class Digest;
}

namespace tripod::render {

// All of its text is raw.
struct Cell {
  enum class Kind {
    kWords,    // May be long, and wraps.
    kProse,    // Likewise, and its line breaks are kept: never a sample's text.
    kCode,     // Likewise, in a fixed-width face.
    kWord,     // Short.
    kBadge,    // A label, a severity or a state.
    kNumber,   // Aligned to the right.
    kBar,      // A number that is also drawn.
    kSamples,  // Only `samples`.
  };
  Kind kind = Kind::kWords;
  std::string text;
  std::string note;                  // Stands below, fainter.
  std::string tone;                  // Its colour: one of our own words, such as "malicious".
  std::vector<std::string> samples;  // Hashes. Unless it is kSamples, the text leads to the first.
  std::string link;                  // Where the text leads on a web page: see paths.h.
  double share = 0;                  // A bar's length, from 0 to 1.
};

Cell words(std::string text, std::string note = "");
Cell word(std::string text);
Cell badge(const std::string& text, const std::string& tone = "");
Cell number(std::uint64_t value);
Cell bar(std::uint64_t value, std::uint64_t most, std::string tone);
// The first few.
Cell samples(const List<std::string>& hashes);
// Leads to the report. It shows the best name that there is, and the others below it.
Cell app_cell(const std::string& sha256, std::string_view label, std::string_view package,
              std::string_view file);

// One with no rows is not shown.
struct Table {
  std::string id;
  std::string title;
  std::string remark;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
  std::uint64_t omitted = 0;  // Rows that were left off the end.

  // "3 more are not shown: see --format json", or nothing.
  std::string omission() const;
};

void put_table(Page& page, const Table& table);

// What stands under a sample in a list, from its Listing or its entry in a Digest.
template <class Record>
std::string remarks_on(const Record& record, const std::string& category) {
  return join({category, record.by_analyst() ? "an analyst's verdict" : "",
               standing(record.analysis()),
               record.open_tasks() == 0 ? "" : count(record.open_tasks(), "open task"),
               around("tagged ", join(record.tags(), " "))});
}

// The sections of a report that are lists.
Table case_table(const pb::Report& report);
Table questions_table(const pb::Report& report);
Table techniques_table(const pb::Report& report);
Table binaries_table(const pb::Report& report);
Table gauntlet_table(const pb::Report& report);
Table leads_table(const pb::Report& report);
// Indicators, what was not read, rejected claims, and the rest, in the order to show them.
std::vector<Table> detail_tables(const pb::Report& report);

// "12 files: 9 analysed, 2 failed, 1 skipped (not Android)", and the like.
Facts digest_facts(const pb::Digest& digest);
// Each label with how many samples have it, the worst first.
std::vector<std::pair<std::string, std::uint64_t>> label_counts(const pb::Digest& digest);
// The sections of a digest, with at most `most_rows` each.
std::vector<Table> digest_tables(const pb::Digest& digest, int most_rows);

// A whole file of facts and tables, for what is no report.
std::string markdown_file(std::string_view title, const Facts& facts,
                          const std::vector<Table>& tables);
std::string html_file(std::string_view title, const Facts& facts, const std::vector<Table>& tables);

}  // namespace tripod::render
