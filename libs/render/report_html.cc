#include <fmt/core.h>

#include <algorithm>

#include "render/finding_html.h"
#include "render/html.h"
#include "render/paths.h"

namespace tripod::render {
namespace {

Html label_badge(pb::Verdict::Label label) {
  if (label == pb::Verdict::no_label) return badge_html("none", "plain");
  return badge_html(pb::Verdict::Label_Name(label), pb::Verdict::Label_Name(label));
}

// The score against the two thresholds.
Html gauge(const pb::Verdict& verdict) {
  if (verdict.suspicious_at() == 0) return {};
  const double scale =
      std::max<double>({1.0, 1.25 * verdict.malicious_at(), 1.0 * verdict.score()});
  const auto at = [&](std::uint32_t score) {
    return fmt::format("{:.1f}%", 100.0 * score / scale);
  };
  Html marks;
  for (const std::uint32_t from : {verdict.suspicious_at(), verdict.malicious_at()}) {
    marks += html(R"(<line x1="{}" x2="{}" y2="10"/>)", at(from), at(from));
  }
  return html(
      R"(<svg class="gauge {}" aria-hidden="true"><rect class="track" y="2" rx="3" height="6" )"
      R"(width="100%"/><rect y="2" rx="3" height="6" width="{}"/>{}</svg>Score {}: {})",
      pb::Verdict::Label_Name(verdict.policy_label()), at(verdict.score()), marks, verdict.score(),
      thresholds(verdict));
}

Html opinions(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  Html items;
  const auto add = [&](std::string_view whose, pb::Verdict::Label label, const Html& note) {
    const Html mark =
        capitalised(decider(report)) == whose ? html("<small>sets the verdict</small>") : Html();
    items += html("<div><dt>{}{}</dt><dd>{}</dd>{}</div>", whose, mark, label_badge(label),
                  unless_empty("<dd>{}</dd>", note));
  };
  if (report.case_record().has_verdict()) add("Analyst", verdict.label(), ruling(report));
  add("Rules", verdict.rules_label(), {});
  add("Policy", verdict.policy_label(), gauge(verdict));
  add("Model", verdict.model_label(), who_judged(report));
  return html(R"(<dl class="opinions">{}</dl>)", items);
}

Html hero(const pb::Report& report, const Links& links) {
  const pb::Verdict& verdict = report.verdict();
  const std::string& label = pb::Verdict::Label_Name(verdict.label());
  const std::string& package = report.app().package();
  Html tags;
  for (const std::string& tag : report.case_record().tags()) {
    tags += links.to_page(search_path("tag", tag), badge_html(tag, "plain tag"));
  }
  return html(
      "<header class=\"card hero {}\"><div class=\"stack\"><p class=\"verdict\">{}</p><h1>{}</h1>"
      "<div class=\"row soft\">{}{}{}</div><p class=\"reason\">{}</p>{}</div>{}</header>\n",
      label, join({label, verdict.category(), standing(report.analysis())}, " · "),
      app_name(report),
      links.to_page(search_path("package", package), unless_empty("<code>{}</code>", package)),
      unless_empty("<code>{}</code>", report.app().version_name()), tags, verdict.reason(),
      unless_empty(R"(<p class="soft">{}</p>)", summary_of(report)), opinions(report));
}

class ReportPage {
 public:
  ReportPage(const pb::Report& report, const FetchMethod& fetch, const Links& links)
      : report_(report),
        links_(links),
        id_(report_id(report.sample().sha256())),
        writer_(report.sample().sha256(), fetch, links) {}

  Html write(const Html& controls) {
    const Table record = case_table(report_);
    const Html entries = html("{}{}", table_html(record, links_), controls);
    const Html case_card = card(id_ + record.id, record.title, "", entries);
    // Colleagues' words come before the findings, and an empty form after them.
    if (!record.rows.empty()) add(record.id, record.title, case_card);
    add("findings", "Findings", findings());
    add("silenced", "Silenced", silenced());
    add("attack", "ATT&CK", matrix());
    for (const Table& table : detail_tables(report_)) {
      add(table.id, table.title, table_card(table, links_, id_));
    }
    add("sample", "Sample", card(id_ + "sample", "Sample", "", facts_html(about())));
    if (record.rows.empty()) add(record.id, record.title, case_card);
    if (links_.served) {
      const std::string path = sample_path(report_.sample().sha256());
      contents_ += html(R"(<a class="away" href="{}/code">Code</a>)", path);
      if (!report_.fingerprint().empty()) {
        contents_ += html(R"(<a class="away" href="{}/similar">Relatives</a>)", path);
      }
    }
    return html(
        "<article class=\"report\" id=\"{}\">{}{}<nav class=\"tabs\" "
        "aria-label=\"Sections\">{}</nav>\n"
        "{}{}</article>\n",
        id_, links_.served ? Html() : html(R"(<a class="back" href="#index">← All samples</a>)"),
        hero(report_, links_), contents_, sections_,
        links_.served ? downloads(sample_path(report_.sample().sha256())) : Html());
  }

 private:
  void add(const std::string& id, std::string_view title, const Html& section) {
    if (section.empty()) return;
    contents_ += html(R"(<a href="#{}{}">{}</a>)", id_, id, title);
    sections_ += section;
  }

  std::string finding_id(int index) const { return fmt::format("{}f{}", id_, index + 1); }

  Html group(std::string_view id, std::string_view title, const Html& body) const {
    if (body.empty()) return {};
    return html(R"(<section class="findings" id="{}{}"><h2>{}</h2>{}</section>)", id_, id, title,
                body);
  }

  Html findings() {
    Html items;
    for (int i = 0; i < report_.findings_size(); ++i) {
      const pb::Finding& finding = report_.findings(i);
      items +=
          writer_.write(finding, finding_id(i), finding_facts(finding, report_.verdict().score()),
                        finding.severity() > pb::Finding::info);
    }
    items += unless_empty(R"(<p class="soft">Only the cited lines are shown, since the sample )"
                          "could not be read again: {}</p>",
                          writer_.problem());
    return group("findings", "Findings", items);
  }

  Html silenced() {
    Html items;
    for (int number = 1; const pb::Silenced& entry : report_.silenced()) {
      items += writer_.write(entry.finding(), fmt::format("{}s{}", id_, number++),
                             allowance_facts(entry.allowance()), false);
    }
    return group("silenced", "Silenced: they count for nothing", items);
  }

  Html matrix() const {
    std::vector<MatrixCell> cells;
    for (const auto& [technique, findings] : attributed_techniques(report_)) {
      const pb::Finding& worst = report_.findings(findings[0]);
      cells.push_back({technique, "#" + finding_id(findings[0]), "",
                       pb::Finding::Severity_Name(worst.severity())});
    }
    return matrix_cards(id_ + "attack", cells);
  }

  Facts about() const {
    Facts facts = sample_facts(report_);
    facts.insert(facts.begin() + 2,
                 {{"SHA-1", report_.sample().sha1(), true}, {"MD5", report_.sample().md5(), true}});
    facts.push_back({"Analysed", minute(report_.time())});
    facts.push_back({"Permissions", permissions(report_.app())});
    facts.push_back({"Capabilities", join(report_.capabilities(), "; ")});
    return facts;
  }

  const pb::Report& report_;
  const Links& links_;
  std::string id_;
  FindingWriter writer_;
  Html contents_;
  Html sections_;
};

}  // namespace

Html report_html(const pb::Report& report, const FetchMethod& fetch, const Links& links,
                 const Html& controls) {
  return ReportPage(report, fetch, links).write(controls);
}

}  // namespace tripod::render
