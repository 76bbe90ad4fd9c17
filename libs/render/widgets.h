// The parts that HTML pages are made of. assets/tripod.css gives them their looks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "render/markup.h"
#include "render/table.h"

namespace tripod::render {

// Where a link can lead. A web page has the whole site, and a file only the reports that it holds.
struct Links {
  bool served = false;
  std::set<std::string> held;  // By hash.

  // Each is `content` alone if there is nowhere to go.
  Html to_page(const std::string& path, const Html& content) const;
  Html to_sample(const std::string& sha256, const Html& content) const;
};

// The id of a report's element.
std::string report_id(std::string_view sha256);

Html badge_html(std::string_view text, std::string_view tone);
Html facts_html(const Facts& facts);
// Nothing if `body` is empty.
Html card(std::string_view id, std::string_view title, std::string_view remark, const Html& body);
// `prefix` sets its id apart from those of other reports in the file.
Html table_card(const Table& table, const Links& links, const std::string& prefix = "");
Html table_html(const Table& table, const Links& links);

// A pill for each format that `path` can be had in, on a web page.
Html downloads(const std::string& path);

struct Amount {
  std::string name;
  std::uint64_t value;
  std::string tone;
  std::string link;
};
// Large figures, side by side.
Html tiles(const std::vector<Amount>& amounts, const Links& links);
// One bar, divided among them. It spans `whole`, or their sum if that is more.
Html shares(const std::vector<Amount>& amounts, std::uint64_t whole = 0);

struct MatrixCell {
  const pb::Technique* technique;
  std::string href;  // May be empty.
  std::string note;
  std::string tone;
  double heat = 0;  // From 0 to 1.
};
// Every tactic in order, with the techniques of `cells` under theirs: a card for each of Mobile
// and Enterprise that has any.
Html matrix_cards(const std::string& id, const std::vector<MatrixCell>& cells);

}  // namespace tripod::render
