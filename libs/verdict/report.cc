#include "verdict/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/hash.h"
#include "base/native_sample.h"
#include "rules/facts.h"
#include "verdict/consensus.h"
#include "verdict/findings.h"
#include "verdict/judge.h"
#include "verdict/threads.h"

namespace tripod::verdict {
namespace {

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
  add_with_origin(part.frameworks(), *report.mutable_frameworks());
  for (const pb::Anomaly& anomaly : part.anomalies()) {
    pb::Anomaly& added = *report.add_anomalies() = anomaly;
    if (is_child)
      added.set_file(part.origin() + (anomaly.file().empty() ? "" : "!/") + anomaly.file());
  }
  for (const pb::Binary& binary : part.binaries()) {
    pb::Binary& added = *report.add_binaries() = binary;
    added.clear_imports();
    added.clear_exports();
    if (is_child && !is_native(part.sample())) added.set_file(part.origin() + "!/" + binary.file());
  }
  if (!is_child) return;
  pb::Child& child = *report.add_children();
  child.set_origin(part.origin());
  *child.mutable_sample() = part.sample();
  child.set_package(part.app().package());
  *child.mutable_signers() = part.signers();
}

bool is_concluded(pb::Reading::Outcome outcome) {
  return outcome == pb::Reading::ordinary || outcome == pb::Reading::accepted ||
         outcome == pb::Reading::rejected;
}

void set_coverage(const pb::SummarizeTask& task, pb::Coverage& coverage) {
  *coverage.mutable_code() = task.bundle().code();
  coverage.set_entry_points(task.bundle().entry_points());
  coverage.set_reachable_methods(task.bundle().reachable_methods());
  const pb::ManifestAnalysis& agenda = task.manifest();
  const auto& leads = agenda.leads().empty() ? task.ranking().leads() : agenda.leads();
  coverage.set_leads(leads.size());
  // Titles repeat, but no two leads start with the same method.
  const auto key = [](const pb::Lead& lead) {
    return std::pair(lead.origin(),
                     lead.methods().empty() ? lead.title() : lead.methods(0).method());
  };
  std::map<std::pair<std::string, std::string>, const pb::Thread*> threads;
  for (const pb::Thread& thread : task.threads()) threads.emplace(key(thread.lead()), &thread);
  for (std::uint32_t index = 0; const pb::Lead& lead : leads) {
    pb::Reading reading;
    reading.set_title(lead.title());
    reading.set_score(lead.score());
    if (!lead.methods().empty()) reading.set_method(lead.methods(0).method());
    if (std::ranges::count(agenda.lead_order(), index++) == 0) {
      reading.set_outcome(pb::Reading::skipped);
    }
    if (const auto found = threads.find(key(lead)); found != threads.end()) {
      reading.set_outcome(outcome_of(*found->second));
      if (reading.outcome() == pb::Reading::ordinary) reading.set_note(found->second->answer());
    }
    if (!is_concluded(reading.outcome())) coverage.add_unread_leads(lead.title());
    if (task.analysis() == pb::Report::model_reviewed)
      *coverage.add_readings() = std::move(reading);
  }
}

// Records the threads that gave no finding.
void add_failed_threads(const pb::SummarizeTask& task, pb::Report& report) {
  for (const pb::Thread& thread : task.threads()) {
    const pb::Reading::Outcome outcome = outcome_of(thread);
    if (outcome == pb::Reading::rejected && !thread.of_rule()) {
      *report.add_rejected() = finding_of(thread);
    } else if (!is_concluded(outcome) && !thread.reviews().empty()) {
      add_gap(thread.out_of_tokens() ? kBudgetGap : kModelGap,
              thread.of_rule() ? thread.claim().title() : thread.lead().title(),
              thread.reviews().rbegin()->reason(), report);
    }
  }
  const int planned = task.manifest().alerts_size() + task.manifest().lead_order_size();
  if (planned > task.threads_size()) {
    add_gap(kBudgetGap, "the leads",
            fmt::format(
                "The model stopped after {} of the {} leads and alerts that were worth reading.",
                task.threads_size(), planned),
            report);
  }
}

// A rule's finding stays whatever the Reviewer made of it.
void add_review(const pb::Thread& thread, Findings& findings) {
  const std::string reviewed = thread.claim().SerializeAsString();
  const auto same = std::ranges::find_if(findings, [&](const pb::Finding& finding) {
    return finding.proposed_by() == thread.claim().proposed_by() &&
           finding.SerializeAsString() == reviewed;
  });
  if (same == findings.end() || thread.reviews().empty() || !is_concluded(outcome_of(thread)))
    return;
  same->set_disputed(!is_accepted(thread));
  same->mutable_reviews()->MergeFrom(thread.reviews());
}

}  // namespace

void add_gap(const char* kind, std::string where, std::string reason, pb::Report& report) {
  pb::Gap& gap = *report.mutable_coverage()->add_gaps();
  gap.set_kind(kind);
  gap.set_where(std::move(where));
  gap.set_reason(std::move(reason));
}

std::vector<pb::Finding> accepted_findings(const pb::SummarizeTask& task) {
  Findings findings = task.ranking().findings();
  for (const pb::Thread& thread : task.threads()) {
    if (thread.of_rule()) {
      add_review(thread, findings);
    } else if (is_accepted(thread)) {
      add_claim(finding_of(thread), findings);
    }
  }
  apply_gauntlet(task.gauntlet(), findings);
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
  add_failed_threads(task, report);
  record_gauntlet(task, report);
  if (task.analysis() == pb::Report::not_reviewed) {
    add_gap(kNotReviewedGap, "the model", task.unreviewed(), report);
  }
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
