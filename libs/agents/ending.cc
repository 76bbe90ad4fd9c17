#include "agents/ending.h"

#include "agents/prose.h"
#include "verdict/threads.h"

namespace tripod::agents {

void end_thread(const Context& context, pb::Thread& thread) {
  google::protobuf::RepeatedPtrField<pb::Technique> attributed;
  if (thread.of_rule() || verdict::is_accepted(thread)) attributed = thread.claim().techniques();
  const auto ground = [&](std::string& text) {
    text = keep_attributed(text, attributed, context.resources.techniques);
  };
  bool is_verified = true;
  for (pb::Review& review : *thread.mutable_reviews()) {
    if (review.by() != verdict::kVerifier) {
      ground(*review.mutable_reason());
      continue;
    }
    is_verified = review.decision() == pb::Review::accept;
    if (!is_verified) review.set_reason("A citation or technique did not hold against the sample.");
  }
  if (!is_verified) thread.clear_answer();
  ground(*thread.mutable_answer());
  if (!thread.has_claim() || thread.of_rule()) return;
  pb::Finding& claim = *thread.mutable_claim();
  ground(*claim.mutable_title());
  ground(*claim.mutable_summary());
  if (!is_verified || claim.title().empty()) claim.set_title(thread.lead().title());
}

void end_unanswered(std::string_view role, const Context& context, const llm::Reply& reply,
                    pb::Thread& thread) {
  pb::Review& review = *thread.add_reviews();
  review.set_by(author(role, context));
  review.set_reason(unusable(reply));
  thread.set_out_of_tokens(reply.outcome == llm::Outcome::kNoTokens);
  if (!thread.of_rule()) thread.clear_claim();
  thread.clear_answer();
  end_thread(context, thread);
}

}  // namespace tripod::agents
