#include <algorithm>
#include <utility>

#include "proto/batch.pb.h"
#include "render/html.h"
#include "render/paths.h"

namespace tripod::render {
namespace {

constexpr int kMaxRowsInFile = 1000;

std::string search_in(const pb::Digest& digest, const std::string& field,
                      const std::string& value) {
  return address("/samples", {{"batch", digest.batch().name()}, {field, value}});
}

Html matrix(const pb::Digest& digest, const Links& links) {
  std::uint64_t most = 1;
  for (const auto& counted : digest.techniques()) most = std::max(most, counted.samples());
  std::vector<MatrixCell> cells;
  for (const auto& counted : digest.techniques()) {
    cells.push_back({&counted.technique(),
                     links.served ? search_in(digest, "q", counted.technique().id()) : "",
                     count(counted.samples(), "sample"), "malicious",
                     static_cast<double>(counted.samples()) / static_cast<double>(most)});
  }
  return matrix_cards("techniques", cells);
}

// The benign are folded away, unless there are no others.
Html samples_card(const pb::Digest& digest, Table table, const Links& links) {
  Table benign{.columns = table.columns};
  const auto first =
      std::ranges::find(table.rows, "benign", [](const auto& row) { return row[0].text; });
  if (first != table.rows.begin()) {
    benign.rows.assign(first, table.rows.end());
    table.rows.erase(first, table.rows.end());
  }
  const bool is_cut = std::exchange(table.omitted, 0) > 0;
  Html body = table_html(table, links);
  if (!benign.rows.empty()) {
    body += html(R"(<details><summary class="soft">{}</summary>{}</details>)",
                 count(digest.counts().benign(), "benign sample"), table_html(benign, links));
  }
  if (is_cut) {
    const std::string all = "all " + digits(digest.counts().analysed());
    body += html(R"(<p class="soft">Only the first {} are listed: see {}.</p>)",
                 table.rows.size() + benign.rows.size(),
                 links.served ? links.to_page(search_in(digest, "q", ""), all)
                              : Html("--format csv for " + all));
  }
  return card(table.id, table.title, "", body);
}

}  // namespace

std::vector<Amount> label_amounts(const pb::Digest& digest) {
  std::vector<Amount> amounts;
  for (const auto& [label, samples] : label_counts(digest)) {
    amounts.push_back({label, samples, label, search_in(digest, "label", label)});
  }
  return amounts;
}

Html digest_html(const pb::Digest& digest, const Links& links) {
  const std::vector<Amount> amounts = label_amounts(digest);
  Html page = html(
      "<header class=\"card\"><div><p "
      "class=\"caption\">Batch</p><h1>{}</h1></div>{}{}{}</header>\n",
      digest.batch().name(), tiles(amounts, links), shares(amounts),
      facts_html(digest_facts(digest)));
  Html contents;
  Html sections;
  for (const Table& table : digest_tables(digest, kMaxRowsInFile)) {
    if (table.rows.empty()) continue;
    contents += html(R"(<a href="#{}">{}</a>)", table.id, capitalised(table.id));
    sections += table.id == "techniques" ? matrix(digest, links)
                : table.id == "samples"  ? samples_card(digest, table, links)
                                         : table_card(table, links);
  }
  page += html(R"(<nav class="tabs" aria-label="Sections">{}</nav>{})", contents, sections);
  if (links.served) page += downloads(batch_path(digest.batch().name()));
  return page;
}

}  // namespace tripod::render
