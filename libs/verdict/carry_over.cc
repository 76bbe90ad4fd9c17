#include "verdict/carry_over.h"

#include <algorithm>

#include "verdict/findings.h"

namespace tripod::verdict {
namespace {

void carry_dispute(const pb::Finding& disputed, Findings& findings) {
  const auto same = std::ranges::find(findings, disputed.proposed_by(), &pb::Finding::proposed_by);
  if (same == findings.end() || same->severity() <= pb::Finding::info) return;
  same->set_disputed(true);
  for (const pb::Review& review : disputed.reviews()) {
    if (review.by() != "verifier") *same->add_reviews() = review;
  }
}

}  // namespace

void carry_over(const pb::Report& earlier, pb::Report& fresh) {
  fresh.set_analysis(earlier.analysis());
  if (earlier.analysis() != pb::Report::model_reviewed) return;
  for (const pb::Finding& finding : earlier.findings()) {
    if (is_claim(finding)) *fresh.add_findings() = finding;
    if (finding.disputed()) carry_dispute(finding, *fresh.mutable_findings());
  }
  sort_findings(*fresh.mutable_findings());
  *fresh.mutable_rejected() = earlier.rejected();
  if (earlier.basis().has_opinion()) {
    *fresh.mutable_basis()->mutable_opinion() = earlier.basis().opinion();
  }
  // These speak of the leads that the model was offered, and not of today's.
  pb::Coverage& coverage = *fresh.mutable_coverage();
  coverage.set_leads(earlier.coverage().leads());
  *coverage.mutable_unread_leads() = earlier.coverage().unread_leads();
  for (const pb::Gap& gap : earlier.coverage().gaps()) {
    if (gap.kind() == kModelGap) *coverage.add_gaps() = gap;
  }
  *fresh.mutable_usage() = earlier.usage();
  fresh.mutable_versions()->set_model(earlier.versions().model());
  fresh.mutable_versions()->set_prompts(earlier.versions().prompts());
}

}  // namespace tripod::verdict
