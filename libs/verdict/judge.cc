#include "verdict/judge.h"

#include <algorithm>
#include <map>

#include "rules/vocabulary.h"
#include "verdict/summary.h"

namespace tripod::verdict {
namespace {

using Label = pb::Verdict::Label;

// The label that the worst of the findings calls for.
Label label_of(const Findings& findings, bool with_claims) {
  Label label = pb::Verdict::benign;
  for (const pb::Finding& finding : findings) {
    if (!with_claims && is_claim(finding)) continue;
    if (finding.severity() == pb::Finding::malicious) return pb::Verdict::malicious;
    if (finding.severity() == pb::Finding::suspicious) label = pb::Verdict::suspicious;
  }
  return label;
}

// Sets each finding's share, and returns the sum. What a rule and a model both found counts once.
std::uint32_t add_up(Findings& findings) {
  std::uint64_t score = 0;
  for (pb::Finding& finding : findings) {
    std::uint32_t counted = 0;
    for (const pb::Finding& other : findings) {
      if (restates(finding, other)) counted = std::max(counted, other.weight());
    }
    finding.set_points(finding.weight() - std::min(counted, finding.weight()));
    score += finding.points();
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(score, UINT32_MAX));
}

Label label_of_score(const pb::Verdict& verdict) {
  if (verdict.score() >= verdict.malicious_at()) return pb::Verdict::malicious;
  return verdict.score() >= verdict.suspicious_at() ? pb::Verdict::suspicious : pb::Verdict::benign;
}

// Whether a claim above info stands that the model did not weigh for its label: it gave none, or an
// analyst's question or tool has added the claim since.
bool has_unweighed_claim(const pb::Report& report) {
  if (report.verdict().model_label() == pb::Verdict::no_label) {
    return is_alert(label_of(report.findings(), true));
  }
  return std::ranges::any_of(report.exchanges(), [&report](const pb::Exchange& exchange) {
    return exchange.finding().severity() > pb::Finding::info &&
           std::ranges::none_of(report.silenced(), [&exchange](const pb::Silenced& silenced) {
             return restates(exchange.finding(), silenced.finding());
           });
  });
}

// A sample can talk to the model, so the model cannot clear an alert that the rules raised. Nor can
// the sample clear a claim by making the model refuse to give a label.
Label decide(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const Label rules = verdict.rules_label();
  const Label model = verdict.model_label();
  if (verdict.decider() == pb::Verdict::policy) return verdict.policy_label();
  if (verdict.decider() == pb::Verdict::rules) return rules;
  const Label said =
      model == pb::Verdict::no_label || model == pb::Verdict::unknown ? rules : model;
  return is_alert(rules) || has_unweighed_claim(report) ? std::max(said, pb::Verdict::suspicious)
                                                        : said;
}

void set_labels(pb::Report& report) {
  const bool unread = std::ranges::any_of(report.coverage().gaps(), &pb::Gap::main_logic);
  const auto covered = [&](Label label) {
    return unread && !is_alert(label) ? pb::Verdict::unknown : label;
  };
  pb::Verdict& verdict = *report.mutable_verdict();
  verdict.set_score(add_up(*report.mutable_findings()));
  verdict.set_rules_label(covered(label_of(report.findings(), false)));
  if (verdict.suspicious_at() > 0) verdict.set_policy_label(covered(label_of_score(verdict)));
  verdict.set_model_label(report.basis().opinion().label());
  // Whoever decides, an alert needs a verified finding above info.
  const bool supported = is_alert(label_of(report.findings(), true));
  verdict.set_label(covered(supported ? decide(report) : pb::Verdict::benign));
}

void add_techniques(pb::Report& report) {
  std::map<std::string_view, const pb::Technique*> by_id;
  for (const pb::Finding& finding : report.findings()) {
    for (const pb::Technique& technique : finding.techniques()) {
      by_id.emplace(technique.id(), &technique);
    }
  }
  for (const auto& [id, technique] : by_id) *report.add_techniques() = *technique;
}

}  // namespace

std::string category_of(const Findings& findings) {
  for (const auto severity : {pb::Finding::malicious, pb::Finding::suspicious}) {
    for (const std::string_view category : rules::kCategories) {
      const auto names_it = [&](const pb::Finding& finding) {
        return finding.severity() == severity && finding.category() == category;
      };
      if (std::ranges::any_of(findings, names_it)) return std::string(category);
    }
  }
  return "trojan";
}

void judge(pb::Report& report) {
  set_labels(report);
  const pb::Opinion& opinion = report.basis().opinion();
  pb::Verdict& verdict = *report.mutable_verdict();
  verdict.clear_category();
  report.clear_techniques();
  if (is_alert(verdict.label())) {
    const bool from_model = verdict.decider() == pb::Verdict::model && is_alert(opinion.label()) &&
                            rules::is_category(opinion.category());
    verdict.set_category(from_model ? opinion.category() : category_of(report.findings()));
    add_techniques(report);
  }
  verdict.set_reason(explain_label(report));
  // A summary that argues for another label, or from a silenced finding, would mislead.
  const bool heeded =
      opinion.label() == verdict.label() && !opinion.summary().empty() && report.silenced().empty();
  report.set_summary(heeded ? opinion.summary() : summarize(report));
  overrule(report);
}

void overrule(pb::Report& report) {
  if (!report.case_record().has_verdict()) return;
  const pb::CaseRecord::Ruling& ruling = report.case_record().verdict();
  pb::Verdict& verdict = *report.mutable_verdict();
  *report.mutable_case_record()->mutable_overruled() = verdict;
  verdict.set_label(ruling.label());
  verdict.set_reason("An analyst's verdict" +
                     (ruling.reason().empty() ? "." : ": " + ruling.reason()));
  report.clear_techniques();
  if (!is_alert(ruling.label())) return verdict.clear_category();
  if (!ruling.category().empty()) verdict.set_category(ruling.category());
  if (verdict.category().empty()) verdict.set_category(category_of(report.findings()));
  add_techniques(report);
}

}  // namespace tripod::verdict
