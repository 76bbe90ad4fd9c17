#include "render/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <utility>

#include "proto/batch.pb.h"
#include "render/framework_tables.h"

namespace tripod::render {
namespace {

constexpr std::size_t kFindingIndent = 5;
// How much of each list a short report shows.
constexpr std::size_t kBriefItems = 5;

std::string upper(std::string word) {
  for (char& c : word) c = static_cast<char>(std::toupper(c));
  return word;
}

void put_facts(Page& page, std::size_t indent, const Facts& facts) {
  for (const Fact& fact : facts) page.field(indent, fact.name, fact.value);
}

void put_citation(Page& page, const pb::Evidence& evidence, std::size_t indent, bool with_steps) {
  page.field(indent, "Manifest", evidence.manifest());
  page.field(indent, "File", evidence.file());
  if (evidence.method().empty()) {
    if (evidence.code() != evidence.manifest()) page.field(indent, "", evidence.code());
    return;
  }
  const pb::CodePoint cited = cited_point(evidence);
  std::vector<const pb::CodePoint*> points;
  if (with_steps) points.assign(evidence.steps().pointer_begin(), evidence.steps().pointer_end());
  points.push_back(&cited);
  put_flow(page.label(indent, points.size() > 1 ? "Flow" : "Code"), points);
}

// Gives the number of an earlier finding that has printed the same flow, or else 0.
using PrintedIn = std::function<int(const pb::Evidence&)>;

void put_evidence(Page& page, const pb::Finding& finding, const PrintedIn& printed_in = {}) {
  // Citations often share their heading and their route, which are then printed once.
  std::string last_heading;
  std::string last_route;
  for (const pb::Evidence& evidence : finding.evidence()) {
    const std::string heading =
        join({pb::Evidence::Grade_Name(evidence.grade()), evidence.capability()}, ": ") +
        around(", inside ", evidence.origin());
    if (const int earlier = printed_in ? printed_in(evidence) : 0; earlier != 0) {
      page.field(kFindingIndent, "Evidence", fmt::format("{}, as in finding {}", heading, earlier));
      put_citation(page, evidence, kFindingIndent + 2, false);
      last_heading = last_route = "";
      continue;
    }
    const std::string route = evidence.route().SerializeAsString();
    const bool same_route = std::exchange(last_route, route) == route;
    if (std::exchange(last_heading, heading) != heading || !same_route) {
      const bool refer_back = same_route && evidence.has_route();
      page.field(kFindingIndent, "Evidence", heading + (refer_back ? ", by the same path" : ""));
    }
    if (!same_route) put_route(page, kFindingIndent + 2, evidence.route());
    put_citation(page, evidence, kFindingIndent + 2, true);
  }
}

class ReportWriter {
 public:
  ReportWriter(const pb::Report& report, const Style& style)
      : report_(report),
        page_(style, Page::Urls::kDefanged),
        verbose_(style.verbose),
        complete_(style.verbose || report.verdict().label() >= pb::Verdict::suspicious) {}

  std::string write() {
    verdict();
    identity();
    if (const std::string summary = summary_of(report_); !summary.empty()) {
      page_.section("Summary");
      page_.tab(2).wrap(summary).end();
    }
    put_table(page_, case_table(report_));
    silenced();
    findings();
    put_table(page_, gauntlet_table(report_));
    techniques();
    if (!report_.capabilities().empty()) {
      page_.section("Capabilities");
      page_.tab(2).wrap(join(report_.capabilities(), "; ")).end();
    }
    put_frameworks(page_, report_.frameworks(), complete_);
    indicators();
    put_signers(page_, report_.signers());
    if (complete_ || is_binary(report_.sample())) put_table(page_, binaries_table(report_));
    put_anomalies(page_, report_.anomalies());
    children();
    unread();
    rejected();
    put_table(page_, questions_table(report_));
    if (verbose_) put_table(page_, leads_table(report_));
    return page_.take();
  }

 private:
  void verdict() {
    const pb::Verdict& verdict = report_.verdict();
    const std::string& label = pb::Verdict::Label_Name(verdict.label());
    page_.put(upper(label), ink_of(label));
    page_.put(around(" (", verdict.category(), ")"), Ink::kBold);
    page_.put(around("  ", app_title(report_.app())), Ink::kBold).end();
    if (!verdict.reason().empty()) page_.tab(2).wrap(verdict.reason()).end();
    page_.end();
  }

  void identity() {
    put_facts(page_, 2, verdict_facts(report_));
    put_facts(page_, 2, sample_facts(report_));
    if (complete_) page_.field(2, "Permissions", permissions(report_.app()));
  }

  void findings() {
    if (!report_.findings().empty()) page_.section("Findings");
    for (bool after_full = false; const pb::Finding& finding : report_.findings()) {
      const bool in_full = verbose_ || finding.severity() > pb::Finding::info;
      if (std::exchange(after_full, in_full)) page_.end();
      page_.put(fmt::format("{:>3}.", ++number_)).tab(kFindingIndent);
      const std::string& severity = pb::Finding::Severity_Name(finding.severity());
      page_.put(severity, ink_of(severity));
      page_.put(finding.disputed() ? ", disputed  " : "  ");
      page_.wrap(finding.title(), Ink::kBold).end();
      in_full ? full_finding(finding) : brief_finding(finding);
    }
  }

  void silenced() {
    if (!report_.silenced().empty()) page_.section("Silenced (they count for nothing)");
    for (const pb::Silenced& entry : report_.silenced()) {
      const pb::Finding& finding = entry.finding();
      page_.tab(3).put("- " + pb::Finding::Severity_Name(finding.severity()) + "  ");
      page_.wrap(finding.title(), Ink::kBold).end();
      put_facts(page_, kFindingIndent, allowance_facts(entry.allowance()));
      complete_ ? full_finding(finding) : brief_finding(finding);
    }
  }

  void full_finding(const pb::Finding& finding) {
    if (!finding.summary().empty()) page_.tab(kFindingIndent).wrap(finding.summary()).end();
    page_.field(kFindingIndent, "Behaviour", finding.behaviour());
    page_.field(kFindingIndent, "Score", share(finding, report_.verdict().score()));
    put_facts(page_, kFindingIndent, provenance(finding));
    put_evidence(page_, finding, [this](const pb::Evidence& evidence) {
      if (verbose_ || number_ == 0 || evidence.steps().empty()) return 0;
      const int first = flows_.try_emplace(evidence.SerializeAsString(), number_).first->second;
      return first == number_ ? 0 : first;
    });
    finding_techniques(finding);
    page_.field(kFindingIndent, "Honest uses", finding.benign_uses());
  }

  void brief_finding(const pb::Finding& finding) {
    std::vector<std::string> hands = {finding.proposed_by()};
    if (!finding.reviews().empty()) hands.push_back(describe(*finding.reviews().rbegin()));
    page_.field(kFindingIndent, "Score", share(finding, report_.verdict().score()));
    page_.field(kFindingIndent, "Proposed by", join(hands));
    if (!finding.evidence().empty()) {
      page_.field(kFindingIndent, "Inside", finding.evidence(0).origin());
      put_citation(page_, finding.evidence(0), kFindingIndent, false);
    }
    finding_techniques(finding);
  }

  void finding_techniques(const pb::Finding& finding) {
    page_.field(kFindingIndent, "Techniques", techniques_of(finding));
  }

  void techniques() {
    const std::vector<Attributed> attributed = attributed_techniques(report_);
    if (attributed.empty()) return;
    page_.section(around("Techniques (", attack_version(*attributed[0].technique), ")"));
    for (const auto& [technique, findings] : attributed) {
      page_.tab(2).put(technique->id()).tab(14);
      page_.wrap(technique->name() + around(" (", join(technique->tactics()), ")")).end();
    }
  }

  void indicators() {
    if (report_.indicators().empty()) return;
    page_.section("Indicators (defanged)");
    std::size_t shown = 0;
    for (const bool library : {false, true}) {
      for (const pb::Indicator& indicator : report_.indicators()) {
        if (indicator.library() != library) continue;
        if (!complete_ && (library || shown == kBriefItems)) break;
        ++shown;
        page_.label(2, indicator.type()).put(defang(indicator.value()));
        const std::string remarks =
            join({library ? "library code" : "", around("inside ", indicator.origin())});
        page_.put(around("  (", remarks, ")"), Ink::kDim).end();
      }
    }
    omitted(report_.indicators().size() - shown);
  }

  void children() {
    if (!report_.children().empty()) page_.section("Apps and code inside");
    for (const pb::Child& child : report_.children()) {
      page_.field(2, pb::Sample::Format_Name(child.sample().format()),
                  join({child.origin(), child.package(), file_size(child.sample().size())}));
      page_.field(2, "", around("SHA-256 ", child.sample().sha256()));
    }
  }

  void unread() {
    const pb::Coverage& coverage = report_.coverage();
    const std::string leads = unread_leads(report_, complete_);
    if (coverage.gaps().empty() && leads.empty()) return;
    page_.section("Not read");
    std::size_t shown = 0;
    for (const bool main_logic : {true, false}) {
      for (const pb::Gap& gap : coverage.gaps()) {
        if (gap.main_logic() != main_logic) continue;
        if (!complete_ && !main_logic && shown >= kBriefItems) break;
        ++shown;
        put_gap(page_, gap);
      }
    }
    omitted(coverage.gaps().size() - shown);
    page_.field(2, "leads", leads);
  }

  void rejected() {
    if (report_.rejected().empty()) return;
    page_.section("Rejected claims (they count for nothing)");
    if (!complete_) return omitted(report_.rejected().size());
    for (const pb::Finding& claim : report_.rejected()) {
      page_.tab(3).put("- ").wrap(claim.title()).end();
      put_facts(page_, kFindingIndent, provenance(claim));
    }
  }

  void omitted(std::size_t items) {
    if (items == 0) return;
    page_.tab(2).put(fmt::format("{} not shown: --verbose prints all", items), Ink::kDim).end();
  }

  const pb::Report& report_;
  Page page_;
  bool verbose_;
  bool complete_;
  int number_ = 0;                    // Of the finding in hand.
  std::map<std::string, int> flows_;  // With the finding that first printed each.
};

}  // namespace

std::string terminal(const pb::Report& report, const Style& style) {
  return ReportWriter(report, style).write();
}

std::string terminal(const pb::Exchange& exchange, const Style& style) {
  Page page(style, Page::Urls::kDefanged);
  const pb::Finding& claim = exchange.finding();
  const std::string why = claim.reviews().empty() ? "" : claim.reviews().rbegin()->reason();
  if (!exchange.answer().empty()) page.wrap(exchange.answer()).end();
  if (exchange.outcome() == pb::Reading::ordinary) {
    page.put("No claim was made, so this is the model's word alone.", Ink::kDim).end();
  } else if (exchange.outcome() == pb::Reading::rejected) {
    page.wrap("Its claim was rejected. " + why, Ink::kYellow).end();
  } else if (exchange.outcome() != pb::Reading::accepted) {
    page.wrap(why).end();
  } else {
    const std::string& severity = pb::Finding::Severity_Name(claim.severity());
    page.section("Verified, and added to the report");
    page.tab(kFindingIndent).put(severity + "  ", ink_of(severity));
    page.wrap(claim.title(), Ink::kBold).end();
    if (!claim.summary().empty()) page.tab(kFindingIndent).wrap(claim.summary()).end();
    put_evidence(page, claim);
    page.field(kFindingIndent, "Techniques", techniques_of(claim));
  }
  return page.take();
}

std::string terminal(const pb::Digest& digest, const Style& style) {
  Page page(style, Page::Urls::kDefanged);
  page.put("Batch " + digest.batch().name(), Ink::kBold).end();
  page.tab(2);
  for (std::string_view gap; const auto& [label, samples] : label_counts(digest)) {
    page.put(std::exchange(gap, ", "));
    page.put(fmt::format("{} {}", digits(samples), label),
             samples == 0 ? Ink::kDim : ink_of(label));
  }
  page.end();
  page.end();
  put_facts(page, 2, digest_facts(digest));
  for (const Table& table : digest_tables(digest, INT32_MAX)) put_table(page, table);
  return page.take();
}

}  // namespace tripod::render
