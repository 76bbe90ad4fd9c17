#include "agents/reviewer.h"

#include <algorithm>
#include <ranges>

#include "agents/describe.h"
#include "agents/excerpts.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxQuestionBytes = 18'000;

Excerpts code_of(const pb::Finding& claim) {
  Excerpts code;
  for (const pb::Evidence& cited : claim.evidence()) code.add(cited.method(), cited.offset());
  for (const pb::Evidence& cited : claim.evidence()) code.add_all(cited.steps());
  for (const pb::Evidence& cited : claim.evidence()) {
    code.add_all(cited.route().path() | std::views::reverse);
  }
  return code;
}

Result<std::string> question(const Context& context, const pb::Thread& thread) {
  const pb::Finding& claim = thread.claim();
  const std::size_t room = std::min(context.model.prompt_bytes() * 3 / 4, kMaxQuestionBytes);

  llm::Fence statement(room);
  statement.line("title: {}", claim.title());
  statement.line("summary: {}", claim.summary());
  statement.line("severity: {}; behaviour: {}; category: {}",
                 pb::Finding::Severity_Name(claim.severity()), claim.behaviour(), claim.category());
  for (const pb::Evidence& cited : claim.evidence()) {
    statement.line("cites ({}) {} {}: {}", pb::Evidence::Grade_Name(cited.grade()), cited.method(),
                   cited.offset(), cited.code());
  }
  std::string techniques;
  for (const pb::Technique& technique : claim.techniques()) {
    if (const auto* entry = context.resources.techniques.find(technique.id())) {
      techniques += describe(*entry);
    }
  }
  llm::Fence facts(room / 4);
  for (const pb::Evidence& cited : claim.evidence()) {
    if (!cited.has_route()) continue;
    facts.line("method {}", cited.method());
    describe(cited.route(), facts);
  }
  for (const pb::Flow& flow : thread.lead().flows()) describe(flow, facts);
  const llm::Fence code =
      TRIPOD_TRY(code_of(claim).fetch(context.ask, thread.lead().origin(), room / 2));

  return section("Claim", statement) + "\nTechniques claimed:\n" +
         (techniques.empty() ? "None.\n" : techniques) + section("Code", code) +
         section("Computed routes and flows", facts);
}

void add_review(pb::Review review, const Context& context, pb::Thread& thread) {
  const auto revisions =
      std::ranges::count(thread.reviews(), pb::Review::revise, &pb::Review::decision);
  if (review.decision() == pb::Review::revise &&
      revisions >= context.model.settings().max_revisions()) {
    review.set_decision(pb::Review::reject);
  }
  *thread.add_reviews() = std::move(review);
}

}  // namespace

Result<pb::Thread> review(const Context& context, pb::Thread thread) {
  if (!thread.has_claim()) return fail("the thread has no claim to review");
  const verdict::Problems problems =
      TRIPOD_TRY(verdict::verify_claim(thread, context.resources.techniques, context.ask));
  add_review(verdict::review_of(problems), context, thread);
  if (!problems.empty()) return thread;

  const llm::Schema schema =
      llm::Schema::object({{"reason", llm::Schema::text(600)},
                           {"decision", llm::Schema::choice({"accept", "revise", "reject"})}});
  const std::string asked = TRIPOD_TRY(question(context, thread));
  pb::Review answer;
  const llm::Reply reply = TRIPOD_TRY(
      context.model.ask("reviewer", schema,
                        {{"system", context.resources.prompts.reviewer}, {"user", asked}}, answer));
  if (reply.outcome == llm::Outcome::kAnswered) {
    answer.set_by(author("reviewer", context));
    add_review(std::move(answer), context, thread);
  } else {
    record_unanswered("reviewer", context, reply, thread);
  }
  return thread;
}

}  // namespace tripod::agents
