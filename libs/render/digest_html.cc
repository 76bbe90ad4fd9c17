#include <algorithm>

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
  return matrix_card("attack", cells);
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
  for (Table& table : digest_tables(digest, kMaxRowsInFile)) {
    if (table.id == "attack") {
      page += matrix(digest, links);
    } else if (table.id == "samples" && links.served && table.omitted > 0) {
      table.omitted = 0;
      const Html all = "All " + count(digest.counts().analysed(), "sample");
      page += card(table.id, table.title, "",
                   html("{}<p>{}</p>", table_html(table, links),
                        links.to_page(search_in(digest, "q", ""), all)));
    } else {
      page += table_card(table, links);
    }
  }
  if (links.served) page += downloads(batch_path(digest.batch().name()));
  return page;
}

}  // namespace tripod::render
