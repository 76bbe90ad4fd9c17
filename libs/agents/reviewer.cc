#include "agents/reviewer.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "agents/alias.h"
#include "agents/describe.h"
#include "agents/ending.h"
#include "agents/excerpts.h"
#include "agents/prose.h"
#include "agents/surroundings.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxQuestionBytes = 14'000;
constexpr int kMaxCitationsShown = 8;

std::string ends_of(const pb::Evidence& flow) {
  return fmt::format("{} {} {} {}", flow.steps(0).method(), flow.steps(0).offset(), flow.method(),
                     flow.offset());
}

Result<std::string> question(const Context& context, const pb::Thread& thread) {
  pb::Finding claim = thread.claim();
  const std::size_t room = std::min(context.model.prompt_bytes() * 5 / 8, kMaxQuestionBytes);
  std::string techniques;
  for (const pb::Technique& technique : claim.techniques()) {
    if (const auto* entry = context.resources.techniques.find(technique.id())) {
      techniques += describe(*entry);
    }
  }
  Excerpts code = code_of(claim);
  TRIPOD_TRY(code.fetch(context.ask));
  code.align_all(*claim.mutable_evidence());
  const auto toggle =
      std::ranges::find_if(claim.evidence(), may_hide_icon, &pb::Evidence::capability);
  std::string launchers;
  if (toggle != claim.evidence().end())
    launchers = TRIPOD_TRY(launchers_in(toggle->origin(), context.ask));
  return section(thread.of_rule() ? "A rule's finding" : "Claim", statement_of(claim, room / 3)) +
         "\nTechniques claimed:\n" + (techniques.empty() ? "None.\n" : techniques) + launchers +
         section("Computed routes and flows", paths_of(claim, room / 5)) +
         section("Code", code.show(room / 2));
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

Result<> ask_model(const Context& context, pb::Thread& thread) {
  std::vector<std::string> decisions = {"accept", "revise", "reject"};
  // Nobody could revise a rule's finding.
  if (thread.of_rule()) std::erase(decisions, "revise");
  const llm::Schema schema = llm::Schema::object(
      {{"reason", llm::Schema::text(600)}, {"decision", llm::Schema::choice(decisions)}});
  const Alias alias(thread.own_package());
  const verdict::Ask ask = alias.around(context.ask);
  const std::string asked =
      TRIPOD_TRY(question({context.resources, context.model, ask}, alias.swapped(thread)));
  pb::Review answer;
  const llm::Reply reply = TRIPOD_TRY(
      context.model.ask("reviewer", schema,
                        {{"system", context.resources.prompts.reviewer}, {"user", asked}}, answer));
  if (reply.outcome != llm::Outcome::kAnswered) {
    end_unanswered("reviewer", context, reply, thread);
    return {};
  }
  answer.set_by(author("reviewer", context));
  const std::string said = without_echoes(answer.reason(), context.resources.prompts.reviewer);
  answer.set_reason(alias.swap(keep_shown(said, asked)));
  add_review(std::move(answer), context, thread);
  return {};
}

}  // namespace

Excerpts code_of(const pb::Finding& claim) {
  Excerpts code;
  const auto for_each_citation = [&](const auto& add) {
    for (const pb::Evidence& cited : claim.evidence() | std::views::take(kMaxCitationsShown)) {
      code.set_origin(cited.origin());
      add(cited);
    }
  };
  for_each_citation([&](const pb::Evidence& cited) { code.add(cited.method(), cited.offset()); });
  for_each_citation([&](const pb::Evidence& cited) { code.add_all(cited.steps()); });
  for_each_citation(
      [&](const pb::Evidence& cited) { code.add_all(cited.route().path() | std::views::reverse); });
  return code;
}

llm::Fence statement_of(const pb::Finding& claim, std::size_t max_bytes) {
  llm::Fence statement(max_bytes);
  statement.line("title: {}", claim.title());
  statement.line("summary: {}", claim.summary());
  statement.line("severity: {}", pb::Finding::Severity_Name(claim.severity()));
  if (!claim.benign_uses().empty()) statement.line("honest look-alikes: {}", claim.benign_uses());
  // Several flows may end on one line.
  std::set<std::string> shown;
  for (const pb::Evidence& cited : claim.evidence() | std::views::take(kMaxCitationsShown)) {
    const std::string line = cited.method().empty() ? describe_fact(cited)
                                                    : fmt::format("{} {}: {}", cited.method(),
                                                                  cited.offset(), cited.code());
    if (shown.insert(line).second) statement.line("cites {}", line);
  }
  return statement;
}

llm::Fence paths_of(const pb::Finding& claim, std::size_t max_bytes) {
  llm::Fence paths(max_bytes);
  std::set<std::string> flows;
  std::set<std::string> routes;
  for (const pb::Evidence& cited : claim.evidence() | std::views::take(kMaxCitationsShown)) {
    if (!cited.steps().empty() && flows.insert(ends_of(cited)).second) {
      paths.line(
          "{} {} {}",
          cited.grade() == pb::Evidence::flows ? "data flows to" : "data decides whether to run",
          cited.method(), cited.offset());
      describe("  from ", cited.steps(0), paths);
    }
    if (!cited.has_route() || !routes.insert(cited.route().SerializeAsString()).second) continue;
    if (cited.steps().empty()) paths.line("method {}", cited.method());
    describe(cited.route(), paths);
  }
  return paths;
}

Result<pb::Thread> review(const Context& context, pb::Thread thread) {
  if (!thread.has_claim()) return fail("the thread has no claim to review");
  // The ranker has verified a rule's finding.
  verdict::Problems problems;
  if (!thread.of_rule()) {
    problems = TRIPOD_TRY(verdict::verify_claim(thread, context.resources.techniques, context.ask));
    add_review(verdict::review_of(problems), context, thread);
  }
  if (problems.empty() && !verdict::lacks(context.model.settings(), pb::ModelSettings::reviewer)) {
    TRIPOD_TRY(ask_model(context, thread));
  }
  const bool sent_back =
      !thread.reviews().empty() && thread.reviews().rbegin()->decision() == pb::Review::revise;
  if (!sent_back) end_thread(context, thread);
  return thread;
}

}  // namespace tripod::agents
