#include "verdict/threads.h"

#include <algorithm>

#include "verdict/findings.h"

namespace tripod::verdict {

bool lacks(const pb::ModelSettings& model, pb::ModelSettings::Part part) {
  return std::ranges::count(model.without(), part) > 0 ||
         (part == pb::ModelSettings::reviewer &&
          std::ranges::count(model.without(), pb::ModelSettings::domain) > 0);
}

pb::Reading::Outcome outcome_of(const pb::Thread& thread) {
  if (thread.out_of_tokens()) return pb::Reading::out_of_tokens;
  if (thread.reviews().empty()) {
    return thread.has_claim() ? pb::Reading::rejected : pb::Reading::ordinary;
  }
  const pb::Review::Decision last = thread.reviews().rbegin()->decision();
  if (last == pb::Review::no_decision) return pb::Reading::no_reply;
  return last == pb::Review::accept && thread.has_claim() ? pb::Reading::accepted
                                                          : pb::Reading::rejected;
}

pb::Finding finding_of(const pb::Thread& thread) {
  pb::Finding finding;
  if (is_accepted(thread)) {
    finding = thread.claim();
    *finding.mutable_playbooks() = thread.playbooks();
  }
  finding.set_title(thread.claim().title());
  finding.set_proposed_by(thread.claim().proposed_by());
  // The guards tell a claim by its author.
  if (!is_claim(finding)) finding.mutable_proposed_by()->insert(0, kClaimPrefix);
  finding.set_question(thread.question());
  *finding.mutable_reviews() = thread.reviews();
  return finding;
}

pb::Exchange exchange_of(const pb::Thread& thread) {
  pb::Exchange exchange;
  exchange.set_question(thread.question().empty() ? thread.lead().title() : thread.question());
  exchange.set_answer(thread.answer());
  exchange.set_outcome(outcome_of(thread));
  if (thread.has_claim() || !thread.reviews().empty()) {
    *exchange.mutable_finding() = finding_of(thread);
  }
  return exchange;
}

}  // namespace tripod::verdict
