#include "verdict/carry_over.h"

#include <algorithm>

#include "verdict/consensus.h"
#include "verdict/report.h"
#include "verdict/threads.h"

namespace tripod::verdict {
namespace {

void carry_reviews(const pb::Finding& reviewed, Findings& findings) {
  const auto same = std::ranges::find(findings, reviewed.proposed_by(), &pb::Finding::proposed_by);
  if (same == findings.end() || same->severity() <= pb::Finding::info) return;
  same->set_disputed(reviewed.disputed());
  for (const pb::Review& review : reviewed.reviews()) {
    if (review.by() != kVerifier) *same->add_reviews() = review;
  }
}

}  // namespace

void carry_over(const pb::Report& earlier, pb::Report& fresh) {
  fresh.set_analysis(earlier.analysis());
  for (const pb::Gap& gap : earlier.coverage().gaps()) {
    if (gap.kind() == kModelGap || gap.kind() == kBudgetGap || gap.kind() == kNotReviewedGap ||
        gap.kind() == kGauntletGap) {
      *fresh.mutable_coverage()->add_gaps() = gap;
    }
  }
  if (earlier.analysis() != pb::Report::model_reviewed) return;
  for (const pb::Finding& finding : earlier.findings()) {
    if (is_claim(finding)) {
      *fresh.add_findings() = finding;
    } else {
      carry_reviews(finding, *fresh.mutable_findings());
    }
  }
  sort_findings(*fresh.mutable_findings());
  *fresh.mutable_rejected() = earlier.rejected();
  if (earlier.has_gauntlet()) *fresh.mutable_gauntlet() = earlier.gauntlet();
  if (earlier.basis().has_opinion()) {
    *fresh.mutable_basis()->mutable_opinion() = earlier.basis().opinion();
  }
  // These speak of the leads that the model was offered, and not of today's.
  pb::Coverage& coverage = *fresh.mutable_coverage();
  coverage.set_leads(earlier.coverage().leads());
  *coverage.mutable_unread_leads() = earlier.coverage().unread_leads();
  *coverage.mutable_readings() = earlier.coverage().readings();
  *fresh.mutable_usage() = earlier.usage();
  fresh.mutable_versions()->set_model(earlier.versions().model());
  fresh.mutable_versions()->set_prompts(earlier.versions().prompts());
}

bool add_exchange(const pb::Exchange& exchange, pb::Report& report) {
  const std::string finding = exchange.finding().SerializeAsString();
  const auto has_it = [&](const pb::Exchange& old) {
    return old.finding().SerializeAsString() == finding;
  };
  if (std::ranges::any_of(report.exchanges(), has_it)) return false;
  *report.add_exchanges() = exchange;
  add_claim(exchange.finding(), *report.mutable_findings());
  sort_findings(*report.mutable_findings());
  return true;
}

}  // namespace tripod::verdict
