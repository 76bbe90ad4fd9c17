#include "agents/explorer.h"

#include <algorithm>
#include <set>

#include "agents/alias.h"
#include "agents/dossier.h"
#include "agents/ending.h"
#include "agents/origins.h"
#include "agents/prose.h"
#include "agents/tools.h"
#include "base/native_sample.h"
#include "llm/budget.h"
#include "llm/fence.h"
#include "rules/leads.h"
#include "rules/vocabulary.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

using llm::Schema;

constexpr std::size_t kMaxActions = 4;
constexpr std::size_t kMaxResultBytes = 4000;
// A turn of look-ups is offered only if this many tokens will be left for its replies and results.
constexpr std::size_t kTokensForATurn = 2500;
constexpr std::size_t kTokensForFraming = 300;
constexpr std::size_t kMaxFeedbackBytes = 4000;
constexpr std::string_view kConclude =
    "No look-ups are left: conclude now, with a claim or null.\n\n";

Schema reply_schema(const pb::ModelSettings& model, bool may_act, bool is_question) {
  const Schema action = Schema::object({{"tool", Schema::choice(tool_names(model))},
                                        {"subject", Schema::text(400)},
                                        {"offset", Schema::number()}});
  std::vector<std::pair<std::string, Schema>> fields = {
      {"notes", Schema::text(is_question ? 1000 : 600)}};
  if (may_act) fields.emplace_back("actions", Schema::list(action, kMaxActions));
  fields.emplace_back("claim", Schema::or_null(claim_schema()));
  return Schema::object(std::move(fields));
}

pb::ChatMessage message_of(const char* role, std::string content) {
  pb::ChatMessage message;
  message.set_role(role);
  message.set_content(std::move(content));
  return message;
}

pb::ChatMessage feedback(const pb::Review& review) {
  llm::Fence fence(kMaxFeedbackBytes);
  // One line each, since a fence cuts long ones.
  for (const std::string_view sentence : sentences(review.reason())) fence.line("{}", sentence);
  pb::ChatMessage message = message_of(
      "user",
      fmt::format("The {} sent your claim back. Mend it, or withdraw it with null.\n{}",
                  review.by() == verdict::kVerifier ? "verifier" : "reviewer", fence.text()));
  message.set_feedback(true);
  return message;
}

// Replies are compact JSON, with the claim last.
std::string claim_in(const pb::ChatMessage& reply) {
  return reply.content().substr(
      std::min(reply.content().find(",\"claim\":"), reply.content().size()));
}

// One task of an Explorer. All that it holds is under the alias.
class Exploration {
 public:
  Exploration(const Context& context, const knowledge::Retriever& retriever, pb::ExploreTask& task)
      : context_(context), retriever_(retriever), task_(task), thread_(*task.mutable_thread()) {}

  Result<> run() {
    const bool is_revision = !thread_.transcript().empty() && !thread_.reviews().empty();
    if (is_revision) sent_back_ = claim_in(*thread_.transcript().rbegin());
    pb::ChatMessage next =
        is_revision ? feedback(*thread_.reviews().rbegin())
                    : message_of("user", TRIPOD_TRY(write_dossier(context_, retriever_, task_)));
    bool repeats_itself = false;
    for (std::uint32_t turn = 1;; ++turn) {
      std::string& prompt = *(*thread_.add_transcript() = std::move(next)).mutable_content();
      const bool may_act =
          turn < context_.model.settings().max_turns() && !repeats_itself && can_pay_for_a_turn();
      if (!may_act) prompt.insert(0, kConclude);

      pb::ExplorerReply answer;
      const Schema schema =
          reply_schema(context_.model.settings(), may_act, !thread_.question().empty());
      const llm::Reply reply =
          TRIPOD_TRY(context_.model.ask("explorer", schema, messages(), answer));
      if (reply.outcome != llm::Outcome::kAnswered) {
        end_unanswered("explorer", context_, reply, thread_);
        return {};
      }
      *thread_.add_transcript() = message_of("assistant", llm::neutralise(reply.text));

      // A claim made beside new look-ups is a draft: the model sees their results first.
      next = TRIPOD_TRY(act(answer));
      if (!next.content().empty()) continue;
      if (answer.has_claim() || answer.actions().empty()) return conclude(answer);
      repeats_itself = true;
      next.set_content("You have already been given those results.\n");
    }
  }

 private:
  const std::string& instructions() const {
    const Prompts& prompts = context_.resources.prompts;
    if (!thread_.question().empty()) return prompts.question;
    const bool is_single = verdict::lacks(context_.model.settings(), pb::ModelSettings::domain);
    return is_single ? prompts.single : prompts.explorer;
  }

  std::string own_words(std::string_view text, std::string_view shown) const {
    return keep_shown(without_echoes(text, instructions()), shown);
  }

  std::vector<llm::Message> messages() const {
    std::vector<llm::Message> all = {{"system", instructions()}};
    for (const pb::ChatMessage& message : thread_.transcript()) {
      all.push_back({message.role(), message.content()});
    }
    return all;
  }

  // The least that a next turn sends: older results can shrink to receipts.
  std::size_t least_prompt() const { return llm::estimate_tokens(llm::shed(messages(), 0)); }

  bool can_pay_for_a_turn() const {
    const std::size_t now =
        std::min(llm::estimate_tokens(messages()), context_.model.prompt_tokens());
    return context_.model.left() >= now + least_prompt() + kTokensForATurn;
  }

  // The look-ups whose results the model can still see.
  std::set<std::string> in_view() const {
    const std::vector<llm::Message> sent = llm::shed(messages(), context_.model.prompt_tokens());
    std::set<std::string> look_ups;
    for (const pb::ChatMessage& message : thread_.transcript()) {
      if (std::ranges::count(sent, message.content(), &llm::Message::content) == 0) continue;
      look_ups.insert(message.look_ups().begin(), message.look_ups().end());
    }
    return look_ups;
  }

  // The results of the actions that repeat nothing. It has no content if there are none.
  Result<pb::ChatMessage> act(const pb::ExplorerReply& reply) {
    pb::ChatMessage results = message_of("user", {});
    if (reply.actions().empty()) return results;
    const std::size_t most = context_.model.prompt_tokens();
    const std::size_t free = most - std::min(most, least_prompt() + kTokensForFraming);
    const std::size_t room =
        std::clamp(free * 2 / reply.actions().size(), kMaxResultBytes / 8, kMaxResultBytes);
    // A lead lies in one part of the sample, but a question may be about any.
    const verdict::Ask ask =
        thread_.question().empty() ? context_.ask : across(task_.bundle(), context_.ask);
    const Context reaching{context_.resources, context_.model, ask, context_.is_native};
    std::set<std::string> done = in_view();
    int number = 0;
    for (const pb::Action& action : reply.actions()) {
      ++number;
      std::string key = fmt::format("{} {} {}", action.tool(), action.subject(), action.offset());
      if (!done.insert(key).second) continue;
      results.add_look_ups(std::move(key));
      *results.mutable_content() +=
          fmt::format("Result of action {} ({}):\n", number, action.tool()) +
          TRIPOD_TRY(use_tool(action, reaching, retriever_, room, thread_));
    }
    return results;
  }

  Result<> conclude(const pb::ExplorerReply& reply) {
    std::string shown;
    for (const pb::ChatMessage& message : thread_.transcript()) {
      if (message.role() == "user" && !message.feedback()) shown += message.content();
    }
    thread_.set_answer(own_words(reply.notes(), shown));
    if (reply.has_claim() && claim_in(*thread_.transcript().rbegin()) != sent_back_) {
      return take_claim(reply.claim(), shown);
    }
    if (!sent_back_.empty()) {
      pb::Review& review = *thread_.add_reviews();
      review.set_by(author("explorer", context_));
      review.set_decision(pb::Review::reject);
      review.set_reason(reply.has_claim() ? "The claim came back unchanged."
                                          : "The claim was withdrawn.");
    }
    end_thread(context_, thread_);
    return {};
  }

  Result<> take_claim(const pb::Finding& said, std::string_view shown) {
    pb::Finding& claim = *thread_.mutable_claim() = said;
    claim.set_proposed_by(author("explorer", context_));
    claim.set_title(own_words(claim.title(), shown));
    claim.set_summary(own_words(claim.summary(), shown));
    if (claim.behaviour() == kNone) claim.clear_behaviour();
    if (claim.category() == kNone) claim.clear_category();
    for (pb::Evidence& evidence : *claim.mutable_evidence()) {
      evidence.set_method(llm::restore(evidence.method()));
      evidence.set_code(llm::restore(evidence.code()));
    }
    if (!thread_.question().empty()) {
      pb::Lead& lead = *thread_.mutable_lead();
      lead.set_origin(TRIPOD_TRY(origin_of(claim, task_.bundle(), context_.ask)));
      lead.clear_methods();
      lead.clear_flows();
    }
    // The verifier grades by the lead's facts, and look-ups may have led away from those.
    rules::widen_lead(task_.bundle(), claim, *thread_.mutable_lead());
    if (!verdict::lacks(context_.model.settings(), pb::ModelSettings::knowledge)) return {};
    for (const pb::Technique& technique : claim.techniques()) thread_.add_retrieved(technique.id());
    return {};
  }

  const Context& context_;
  const knowledge::Retriever& retriever_;
  pb::ExploreTask& task_;
  pb::Thread& thread_;
  std::string sent_back_;  // The claim that is being revised, as the model wrote it.
};

}  // namespace

Schema citation_schema() {
  return Schema::object(
      {{"method", Schema::text(600)}, {"offset", Schema::number()}, {"code", Schema::text(160)}});
}

Schema claim_schema() {
  return Schema::object(
      {{"title", Schema::text(100)},
       {"summary", Schema::text(600)},
       {"severity", Schema::choice({"info", "suspicious", "malicious"})},
       {"behaviour", choice_or_none(rules::kBehaviours)},
       {"category", choice_or_none(rules::kCategories)},
       {"evidence", Schema::list(citation_schema(), 6)},
       {"techniques", Schema::list(Schema::object({{"id", Schema::text(12)}}), 6)}});
}

Result<pb::Thread> explore(const Context& context, const knowledge::Retriever& retriever,
                           pb::ExploreTask task) {
  const Alias alias(task.thread().own_package());
  alias.swap(task);
  const verdict::Ask ask = alias.around(context.ask);
  const Context aliased{context.resources, context.model, ask, is_native(task.bundle().sample())};
  TRIPOD_TRY(Exploration(aliased, retriever, task).run());
  return alias.swapped(task.thread());
}

}  // namespace tripod::agents
