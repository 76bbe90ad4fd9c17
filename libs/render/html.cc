// The frame of every page, and the HTML file that needs no other.
#include "render/html.h"

#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/unhex.h"
#include "proto/batch.pb.h"

namespace tripod::embedded {
std::string_view style_sheet();
std::string_view script();
}  // namespace tripod::embedded

namespace tripod::render {
namespace {

// A browser still opens such a file at once.
constexpr std::ptrdiff_t kMaxReportsOfBatch = 200;

// How a Content-Security-Policy names the one inline text that it allows.
std::string hash_source(std::string_view content) {
  std::string encoded;
  google::protobuf::Base64Escape(unhex(sha256(as_bytes(content))).value_or(""), &encoded);
  return "sha256-" + encoded;
}

Html file_start(std::string_view title) {
  return page_start(
      title,
      html("<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
           "style-src '{}'; script-src '{}'; base-uri 'none'; form-action 'none'\">\n"
           "<style>{}</style>\n<script>{}</script>",
           hash_source(style_sheet()), hash_source(script()), Html::trusted(style_sheet()),
           Html::trusted(script())),
      {});
}

// Several reports are followed by their index, which the style sheet shows in their place.
class HtmlFile : public Document {
 public:
  explicit HtmlFile(Sources sources) : sources_(std::move(sources)) {}

  std::string add(const pb::Report& report) override {
    const std::string& sha256 = report.sample().sha256();
    const pb::Verdict& verdict = report.verdict();
    links_.held.insert(sha256);
    index_.push_back(
        {verdict.label(),
         {badge(pb::Verdict::Label_Name(verdict.label())),
          app_cell(sha256, report.app().label(), report.app().package(), file_name(report)),
          words(verdict.reason(), join({verdict.category(), standing(report.analysis())})),
          {.kind = Cell::Kind::kSamples, .samples = {sha256}},
          number(verdict.score())}});
    const Html article = report_html(report, sources_.method, links_);
    if (index_.size() > 1) return start() + article.str();
    // The title depends on whether another follows.
    first_ = article;
    first_title_ = capitalised(headline(report));
    return "";
  }

  std::string finish() override {
    const std::string before = start();
    if (is_single()) return before + page_end().str();
    const Html inside = sources_.digest == nullptr ? index() : digest();
    return before + html(R"(<div class="index" id="index">{}</div>{})", inside, page_end()).str();
  }

  int reports_wanted(const pb::Digest& digest) const override {
    const auto wants_reading = [](const pb::Digest::Entry& entry) {
      return entry.label() != pb::Verdict::benign;
    };
    return static_cast<int>(
        std::min(std::ranges::count_if(digest.samples(), wants_reading), kMaxReportsOfBatch));
  }

 private:
  bool is_single() const { return sources_.digest == nullptr && index_.size() == 1; }

  std::string start() {
    if (std::exchange(started_, true)) return "";
    const std::string title = sources_.digest != nullptr
                                  ? "Batch " + sources_.digest->batch().name()
                              : is_single() ? first_title_
                                            : "Reports";
    return file_start(title).str() + std::exchange(first_, {}).str();
  }

  Html index() {
    std::ranges::stable_sort(index_, std::greater(), &Entry::label);
    Table table{"samples", "The worst first", "", {"Verdict", "App", "Why", "SHA-256", "Score"}};
    std::vector<Amount> amounts;
    for (const auto label : {pb::Verdict::malicious, pb::Verdict::suspicious, pb::Verdict::unknown,
                             pb::Verdict::benign}) {
      const auto samples =
          static_cast<std::uint64_t>(std::ranges::count(index_, label, &Entry::label));
      amounts.push_back({pb::Verdict::Label_Name(label), samples, pb::Verdict::Label_Name(label)});
    }
    for (Entry& entry : index_) table.rows.push_back(std::move(entry.row));
    return html(R"(<header class="card"><h1>{}</h1>{}{}</header>{})",
                count(index_.size(), "report"), tiles(amounts, links_), shares(amounts),
                table_card(table, links_));
  }

  Html digest() const {
    Html page = digest_html(*sources_.digest, links_);
    if (index_.size() < sources_.digest->counts().analysed()) {
      page +=
          html(R"(<p class="soft">This file holds {}: the worst that are not benign. For another, )"
               "run <code>tripod show SHA256 --format html</code>.</p>",
               count(index_.size(), "whole report"));
    }
    return page;
  }

  struct Entry {
    pb::Verdict::Label label;
    std::vector<Cell> row;
  };

  Sources sources_;
  Links links_;
  std::vector<Entry> index_;
  Html first_;
  std::string first_title_;
  bool started_ = false;
};

}  // namespace

std::string_view style_sheet() { return embedded::style_sheet(); }

std::string_view script() { return embedded::script(); }

Html page_start(std::string_view title, const Html& head, const Html& bar) {
  return html(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format-detection" content="telephone=no, email=no">
<title>{} · Tripod</title>
{}
</head>
<body>
<header class="top"><span class="brand"><svg viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="5" r="3"/><path d="M12 8v14M11 9 4 21M13 9l7 12"/></svg>Tripod</span>{}<button id="theme" type="button" aria-label="Switch between light and dark" hidden>◐</button></header>
<main id="main" tabindex="-1">
)",
              title, head, bar);
}

Html page_end() {
  return html(R"(</main>
<footer class="keys"><kbd>j</kbd> <kbd>k</kbd> next and previous · <kbd>Enter</kbd> open · <kbd>e</kbd> open or close all · <kbd>t</kbd> light or dark</footer>
</body>
</html>
)");
}

std::string html_file(std::string_view title, const Facts& facts,
                      const std::vector<Table>& tables) {
  Html page = file_start(title);
  page += html(R"(<header class="card"><h1>{}</h1>{}</header>)", title, facts_html(facts));
  for (const Table& table : tables) page += table_card(table, {});
  return page.str() + page_end().str();
}

std::unique_ptr<Document> make_html(const Sources& sources) {
  return std::make_unique<HtmlFile>(sources);
}

}  // namespace tripod::render
