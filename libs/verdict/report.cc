#include "verdict/report.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/hash.h"
#include "rules/facts.h"
#include "verdict/findings.h"
#include "verdict/judge.h"

namespace tripod::verdict {
namespace {

bool is_accepted(const pb::Thread& thread) {
  return thread.has_claim() && !thread.reviews().empty() &&
         thread.reviews().rbegin()->decision() == pb::Review::accept;
}

bool talks_to_network(std::string_view capability) {
  static constexpr auto kIds = std::to_array<std::string_view>(
      {"network.send", "network.receive", "network.socket", "network.listen", "network.download",
       "network.vpn", "web.load"});
  return std::ranges::count(kIds, capability) > 0;
}

bool own_code_uses_network(const pb::Bundle& bundle) {
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    for (const pb::Flow& flow : part->flows()) {
      if (flow.library()) continue;
      if (talks_to_network(flow.from()) || talks_to_network(flow.to())) return true;
    }
    for (const pb::MethodFacts& method : part->methods()) {
      if (method.library() || !rules::can_run(method, *part)) continue;
      for (const rules::Use& use : rules::uses_in(method)) {
        if (talks_to_network(use.capability())) return true;
      }
    }
  }
  return false;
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
  *child.mutable_signers() = part.signers();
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
  Findings findings = task.ranking().findings();
  for (pb::Finding& finding : findings) mark_disputed(task, finding);
  for (const pb::Thread& thread : task.threads()) {
    if (!is_accepted(thread)) continue;
    pb::Finding& claim = *findings.Add() = thread.claim();
    *claim.mutable_reviews() = thread.reviews();
    // The guards tell a claim by its author.
    if (!is_claim(claim)) claim.mutable_proposed_by()->insert(0, kClaimPrefix);
  }
  sort_findings(findings);
  return {std::make_move_iterator(findings.begin()), std::make_move_iterator(findings.end())};
}

pb::Report assemble_report(const pb::SummarizeTask& task, const std::optional<Opinion>& opinion) {
  const pb::Bundle& bundle = task.bundle();
  pb::Report report;
  *report.mutable_sample() = bundle.sample();
  *report.mutable_app() = bundle.app();
  report.set_fingerprint(bundle.fingerprint());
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
        finding.severity() > pb::Finding::info && !is_claim(finding)) {
      finding.set_disputed(true);
    }
    *report.add_findings() = std::move(finding);
  }
  report.set_bundle_sha256(sha256(as_bytes(bundle.SerializeAsString())));
  report.mutable_basis()->set_uses_network(own_code_uses_network(bundle));
  if (opinion) {
    pb::Opinion& kept = *report.mutable_basis()->mutable_opinion();
    kept.set_label(opinion->label);
    kept.set_category(opinion->category);
    kept.set_summary(opinion->summary);
  }
  judge(report);
  return report;
}

}  // namespace tripod::verdict
