#include "agents/explorer.h"

#include <algorithm>
#include <set>

#include "agents/dossier.h"
#include "agents/prose.h"
#include "agents/tools.h"
#include "llm/fence.h"
#include "rules/vocabulary.h"

namespace tripod::agents {
namespace {

using llm::Schema;

constexpr std::size_t kMaxActions = 4;
constexpr std::size_t kMaxResultBytes = 4000;
constexpr std::size_t kMaxFeedbackBytes = 4000;
constexpr std::string_view kConclude =
    "No look-ups are left: conclude now, with a claim or null.\n\n";

Schema reply_schema(bool may_act) {
  const Schema action = Schema::object({{"tool", Schema::choice(tool_names())},
                                        {"subject", Schema::text(400)},
                                        {"offset", Schema::number()}});
  const Schema citation = Schema::object(
      {{"method", Schema::text(600)}, {"offset", Schema::number()}, {"code", Schema::text(160)}});
  const Schema claim =
      Schema::object({{"title", Schema::text(100)},
                      {"summary", Schema::text(600)},
                      {"severity", Schema::choice({"info", "suspicious", "malicious"})},
                      {"behaviour", choice_or_none(rules::kBehaviours)},
                      {"category", choice_or_none(rules::kCategories)},
                      {"evidence", Schema::list(citation, 6)},
                      {"techniques", Schema::list(Schema::object({{"id", Schema::text(12)}}), 6)}});
  std::vector<std::pair<std::string, Schema>> fields = {{"notes", Schema::text(600)}};
  if (may_act) fields.emplace_back("actions", Schema::list(action, kMaxActions));
  fields.emplace_back("claim", Schema::or_null(claim));
  return Schema::object(std::move(fields));
}

void say(pb::Thread& thread, const char* role, std::string content) {
  pb::ChatMessage& message = *thread.add_transcript();
  message.set_role(role);
  message.set_content(std::move(content));
}

std::string feedback(const pb::Review& review) {
  llm::Fence fence(kMaxFeedbackBytes);
  // One line each, since a fence cuts long ones.
  for (const std::string_view sentence : sentences(review.reason())) fence.line("{}", sentence);
  return fmt::format("The {} sent your claim back. Mend it, or withdraw it with null.\n{}",
                     review.by() == "verifier" ? "verifier" : "reviewer", fence.text());
}

pb::Finding as_claim(pb::Finding claim, const Context& context) {
  claim.set_proposed_by(author("explorer", context));
  if (claim.behaviour() == kNone) claim.clear_behaviour();
  if (claim.category() == kNone) claim.clear_category();
  for (pb::Evidence& evidence : *claim.mutable_evidence()) {
    evidence.set_method(llm::restore(evidence.method()));
    evidence.set_code(llm::restore(evidence.code()));
  }
  return claim;
}

// The results of the actions that are not in `done`, which they join. Empty if there are none.
Result<std::string> act(const pb::ExplorerReply& reply, const Context& context,
                        const knowledge::Retriever& retriever, std::set<std::string>& done,
                        pb::Thread& thread) {
  const std::size_t room =
      std::min(context.model.prompt_bytes() / 3 / kMaxActions, kMaxResultBytes);
  std::string results;
  int number = 0;
  for (const pb::Action& action : reply.actions()) {
    ++number;
    if (!done.insert(action.SerializeAsString()).second) continue;
    results += fmt::format("Result of action {} ({}):\n", number, action.tool());
    results += TRIPOD_TRY(use_tool(action, context, retriever, room, thread));
  }
  return results;
}

}  // namespace

Result<pb::Thread> explore(const Context& context, const knowledge::Retriever& retriever,
                           pb::Thread thread) {
  const bool is_revision = !thread.transcript().empty() && !thread.reviews().empty();
  std::string prompt = is_revision ? feedback(*thread.reviews().rbegin())
                                   : TRIPOD_TRY(write_dossier(context, retriever, thread));
  thread.clear_claim();

  std::set<std::string> done;
  bool repeats_itself = false;
  for (std::uint32_t turn = 1;; ++turn) {
    const bool may_act = turn < context.model.settings().max_turns() && !repeats_itself;
    say(thread, "user", may_act ? prompt : std::string(kConclude) + prompt);
    std::vector<llm::Message> messages = {{"system", context.resources.prompts.explorer}};
    for (const pb::ChatMessage& message : thread.transcript()) {
      messages.push_back({message.role(), message.content()});
    }

    pb::ExplorerReply answer;
    const llm::Reply reply = TRIPOD_TRY(
        context.model.ask("explorer", reply_schema(may_act), std::move(messages), answer));
    if (reply.outcome != llm::Outcome::kAnswered) {
      record_unanswered("explorer", context, reply, thread);
      return thread;
    }
    say(thread, "assistant", llm::neutralise(reply.text));

    // A claim made beside new look-ups is a draft: the model sees their results first.
    prompt = TRIPOD_TRY(act(answer, context, retriever, done, thread));
    if (!prompt.empty()) continue;
    if (answer.has_claim()) *thread.mutable_claim() = as_claim(answer.claim(), context);
    if (answer.has_claim() || answer.actions().empty()) return thread;
    repeats_itself = true;
    prompt = "You have already been given those results.\n";
  }
}

}  // namespace tripod::agents
