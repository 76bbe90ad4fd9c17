#include "verdict/report.h"

#include <algorithm>
#include <map>
#include <set>

#include "rules/facts.h"
#include "rules/vocabulary.h"
#include "verdict/summary.h"

namespace tripod::verdict {
namespace {

using Label = pb::Verdict::Label;
using Findings = google::protobuf::RepeatedPtrField<pb::Finding>;

bool is_alert(Label label) { return label >= pb::Verdict::suspicious; }

bool is_accepted(const pb::Thread& thread) {
  return thread.has_claim() && !thread.reviews().empty() &&
         thread.reviews().rbegin()->decision() == pb::Review::accept;
}

// The label that the findings alone call for.
Label label_of(const Findings& findings) {
  Label label = pb::Verdict::benign;
  for (const pb::Finding& finding : findings) {
    if (finding.severity() == pb::Finding::malicious) return pb::Verdict::malicious;
    if (finding.severity() == pb::Finding::suspicious) label = pb::Verdict::suspicious;
  }
  return label;
}

// The guards. A sample can talk to the model, so the model can neither raise an alert without a
// verified finding nor clear one that the rules raised.
Label decide(Label rules, Label findings, Label model) {
  if (model == pb::Verdict::no_label || model == pb::Verdict::unknown) return rules;
  if (is_alert(model)) return is_alert(findings) ? model : pb::Verdict::benign;
  return is_alert(rules) ? pb::Verdict::suspicious : pb::Verdict::benign;
}

// The most specific category among the most severe findings that name one.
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

void set_verdict(const pb::Ranking& ranking, const Opinion& opinion, pb::Report& report) {
  const bool unread = std::ranges::any_of(report.coverage().gaps(), &pb::Gap::main_logic);
  const auto covered = [&](Label label) {
    return unread && !is_alert(label) ? pb::Verdict::unknown : label;
  };
  const Label by_rules = label_of(ranking.findings());
  pb::Verdict& verdict = *report.mutable_verdict();
  verdict.set_rules_label(covered(by_rules));
  verdict.set_model_label(opinion.label);
  verdict.set_label(covered(decide(by_rules, label_of(report.findings()), opinion.label)));
  if (is_alert(verdict.label())) {
    const bool from_model = is_alert(opinion.label) && rules::is_category(opinion.category);
    verdict.set_category(from_model ? opinion.category : category_of(report.findings()));
  }
  verdict.set_reason(explain_label(report));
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

// Adds the facts of the sample, or of one app inside it.
void add_facts(const pb::Bundle& part, bool is_child, pb::Report& report) {
  const auto add_with_origin = [&](const auto& items, auto& list) {
    for (const auto& item : items) {
      auto& added = *list.Add() = item;
      if (added.origin().empty()) added.set_origin(part.origin());
    }
  };
  add_with_origin(part.gaps(), *report.mutable_coverage()->mutable_gaps());
  add_with_origin(part.indicators(), *report.mutable_indicators());
  for (const pb::Anomaly& anomaly : part.anomalies()) {
    pb::Anomaly& added = *report.add_anomalies() = anomaly;
    if (is_child)
      added.set_file(part.origin() + (anomaly.file().empty() ? "" : "!/") + anomaly.file());
  }
  if (!is_child) return;
  pb::Child& child = *report.add_children();
  child.set_origin(part.origin());
  *child.mutable_sample() = part.sample();
  child.set_package(part.app().package());
}

void set_coverage(const pb::SummarizeTask& task, pb::Coverage& coverage) {
  *coverage.mutable_code() = task.bundle().code();
  coverage.set_entry_points(task.bundle().entry_points());
  coverage.set_reachable_methods(task.bundle().reachable_methods());
  coverage.set_leads(task.ranking().leads_size());
  // Titles repeat, but no method is in two leads.
  const auto key = [](const pb::Lead& lead) {
    return std::pair(lead.origin(),
                     lead.methods().empty() ? lead.title() : lead.methods(0).method());
  };
  std::set<std::pair<std::string, std::string>> read;
  for (const pb::Thread& thread : task.threads()) read.insert(key(thread.lead()));
  for (const pb::Lead& lead : task.ranking().leads()) {
    if (!read.contains(key(lead))) coverage.add_unread_leads(lead.title());
  }
}

void add_rejected(const pb::SummarizeTask& task, pb::Report& report) {
  for (const pb::Thread& thread : task.threads()) {
    if (!thread.has_claim() || is_accepted(thread)) continue;
    pb::Finding& rejected = *report.add_rejected();
    rejected.set_title(thread.claim().title());
    rejected.set_proposed_by(thread.claim().proposed_by());
    *rejected.mutable_reviews() = thread.reviews();
  }
}

// Marks a rule's alert that a reviewing model rejected, as a claim on the same lines.
void mark_disputed(const pb::SummarizeTask& task, pb::Finding& finding) {
  if (finding.severity() <= pb::Finding::info) return;
  for (const pb::Thread& thread : task.threads()) {
    if (thread.reviews().empty()) continue;
    const pb::Review& last = *thread.reviews().rbegin();
    if (last.decision() != pb::Review::reject || last.by() == "verifier") continue;
    const auto also_claimed = [&](const pb::Evidence& a) {
      return std::ranges::any_of(thread.claim().evidence(), [&](const pb::Evidence& b) {
        return !a.method().empty() && a.method() == b.method() && a.offset() == b.offset() &&
               a.origin() == b.origin();
      });
    };
    if (thread.claim().behaviour() == finding.behaviour() &&
        std::ranges::any_of(finding.evidence(), also_claimed)) {
      finding.set_disputed(true);
      *finding.add_reviews() = last;
    }
  }
}

}  // namespace

std::vector<pb::Finding> accepted_findings(const pb::SummarizeTask& task) {
  std::vector<pb::Finding> findings(task.ranking().findings().begin(),
                                    task.ranking().findings().end());
  for (pb::Finding& finding : findings) mark_disputed(task, finding);
  for (const pb::Thread& thread : task.threads()) {
    if (!is_accepted(thread)) continue;
    *findings.emplace_back(thread.claim()).mutable_reviews() = thread.reviews();
  }
  std::ranges::stable_sort(findings, std::greater(), [](const pb::Finding& finding) {
    pb::Evidence::Grade best = pb::Evidence::no_grade;
    for (const pb::Evidence& evidence : finding.evidence()) best = std::max(best, evidence.grade());
    return std::pair(finding.severity(), best);
  });
  return findings;
}

pb::Report assemble_report(const pb::SummarizeTask& task, const std::optional<Opinion>& opinion) {
  const pb::Bundle& bundle = task.bundle();
  pb::Report report;
  *report.mutable_sample() = bundle.sample();
  *report.mutable_app() = bundle.app();
  *report.mutable_signers() = bundle.signers();
  *report.mutable_usage() = task.usage();
  *report.mutable_capabilities() = task.ranking().capabilities();
  report.set_analysis(task.analysis());
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    add_facts(*part, part != &bundle, report);
  }
  set_coverage(task, *report.mutable_coverage());
  add_rejected(task, report);
  for (pb::Finding& finding : accepted_findings(task)) {
    // A model that calls the app benign has rejected every alert of the rules.
    if (opinion && opinion->label == pb::Verdict::benign &&
        finding.severity() > pb::Finding::info && finding.proposed_by().starts_with("rule:")) {
      finding.set_disputed(true);
    }
    *report.add_findings() = std::move(finding);
  }
  set_verdict(task.ranking(), opinion.value_or(Opinion()), report);
  if (is_alert(report.verdict().label())) add_techniques(report);
  // A summary that argues for a label which the guards refused would mislead.
  const bool heeded =
      opinion && opinion->label == report.verdict().label() && !opinion->summary.empty();
  report.set_summary(heeded ? opinion->summary : summarize(report, bundle));
  return report;
}

}  // namespace tripod::verdict
