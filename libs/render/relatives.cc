#include "render/relatives.h"

#include <fmt/core.h>

#include "render/paths.h"
#include "render/widgets.h"

namespace tripod::render {
namespace {

constexpr std::size_t kValueColumn = 16;

std::string percent(const pb::Relative& found) {
  return found.has_similarity() ? fmt::format("{:.0f}%", 100 * found.similarity()) : "-";
}

std::string defanged(const pb::Difference& difference, const std::string& item) {
  return difference.aspect() == "indicators" ? defang(item) : item;
}

Cell relative_cell(const pb::Listing& listing) {
  return app_cell(listing.sample().sha256(), listing.app().label(), listing.app().package(),
                  listing.name());
}

Html items_html(const pb::Difference& difference, const List<std::string>& items) {
  Html list;
  for (const std::string& item : items) list += html("<li>{}</li>", defanged(difference, item));
  return unless_empty("<ul>{}</ul>", list);
}

}  // namespace

std::string terminal(const pb::Relative& found, const Style& style) {
  Page page(style, Page::Urls::kDefanged);
  const pb::Listing& listing = found.relative();
  const std::string& label = pb::Verdict::Label_Name(listing.verdict().label());
  page.put(fmt::format("{:>4}", percent(found)), Ink::kBold);
  page.put(fmt::format("  {}  ", short_hash(listing.sample().sha256())));
  page.put(fmt::format("{:<12}", label), ink_of(label));
  page.put(join({listing.app().package(), listing.name()}, "  ")).end();
  for (const pb::Difference& difference : found.differences()) {
    page.put("  " + difference.aspect(), Ink::kDim);
    for (const std::string& item : difference.only_sample()) {
      page.tab(kValueColumn).put("- " + defanged(difference, item), Ink::kRed).end();
    }
    for (const std::string& item : difference.only_relative()) {
      page.tab(kValueColumn).put("+ " + defanged(difference, item), Ink::kGreen).end();
    }
    if (difference.shared() == 0) continue;
    page.tab(kValueColumn).put(fmt::format("  {} in both", difference.shared()), Ink::kDim).end();
  }
  return page.take();
}

Html relatives_html(const pb::Report& sample, const Result<std::vector<pb::Relative>>& relatives) {
  const std::string path = sample_path(sample.sample().sha256());
  Table table{.columns = {"Verdict", "App", "Code in common", "SHA-256", ""}};
  for (const pb::Relative& found : relatives.value_or(std::vector<pb::Relative>())) {
    const pb::Listing& listing = found.relative();
    const std::string& sha256 = listing.sample().sha256();
    table.rows.push_back({badge(pb::Verdict::Label_Name(listing.verdict().label())),
                          relative_cell(listing),
                          {.kind = Cell::Kind::kBar,
                           .text = percent(found),
                           .tone = "cited",
                           .share = found.similarity()},
                          {.kind = Cell::Kind::kSamples, .samples = {sha256}},
                          {.kind = Cell::Kind::kWord,
                           .text = "What differs",
                           .link = address(path + "/similar", {{"to", sha256}})}});
  }
  const Html body = table.rows.empty()
                        ? html(R"(<p class="soft">{}.</p>)",
                               relatives ? "No stored sample has much of its own code"
                                         : capitalised(relatives.error().message))
                        : table_html(table, {.served = true});
  return html(R"(<header><p><a href="{}">← Report</a></p><h1>{}</h1></header>{})", path,
              app_name(sample), card("samples", "Relatives", "", body));
}

Html differences_html(const pb::Report& sample, const pb::Relative& other) {
  const std::string path = sample_path(sample.sample().sha256());
  Html rows;
  for (const pb::Difference& difference : other.differences()) {
    rows += html(R"(<tr><td class="word">{}<small>{}</small></td><td class="words lost">{}</td>)"
                 R"(<td class="words gained">{}</td></tr>)",
                 capitalised(difference.aspect()),
                 difference.shared() == 0 ? "" : digits(difference.shared()) + " in both",
                 items_html(difference, difference.only_sample()),
                 items_html(difference, difference.only_relative()));
  }
  const auto side = [](const char* tone, const std::string& sha256, const std::string& name) {
    return html(R"(<li class="{}"><a href="{}"><bdi>{}</bdi></a> <code>{}</code></li>)", tone,
                sample_path(sha256), name, short_hash(sha256));
  };
  return html(
      R"(<header><p><a href="{}/similar">← Relatives</a></p><h1>What differs</h1></header>)"
      R"(<section class="card"><h2>{}</h2><ul class="row sides">{}{}</ul>{}</section>)",
      path,
      other.has_similarity() ? percent(other) + " of their own code is the same"
                             : "One has too little code of its own to compare",
      side("lost", sample.sample().sha256(), app_name(sample)),
      side("gained", other.relative().sample().sha256(), relative_cell(other.relative()).text),
      rows.empty() ? html(R"(<p class="soft">Their reports do not differ.</p>)")
                   : html(R"(<table class="differences"><tbody>{}</tbody></table>)", rows));
}

}  // namespace tripod::render
