#include "agents/summarizer.h"

#include <algorithm>

#include "agents/alias.h"
#include "agents/digest.h"
#include "agents/prose.h"
#include "proto/replies.pb.h"
#include "rules/vocabulary.h"
#include "verdict/report.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxDigestBytes = 14'000;

bool is_worth_asking(const pb::SummarizeTask& task) {
  const auto alerts = [](const pb::Finding& found) { return found.severity() > pb::Finding::info; };
  return !task.threads().empty() || std::ranges::any_of(task.ranking().findings(), alerts);
}

Result<pb::Report> summarize_with_model(const Context& context, const pb::SummarizeTask& task) {
  const llm::Schema schema =
      llm::Schema::object({{"summary", llm::Schema::text(900)},
                           {"label", llm::Schema::choice({"benign", "suspicious", "malicious"})},
                           {"category", choice_or_none(rules::kCategories)}});
  const Alias alias(task.ranking().own_package());
  const std::string digest = write_digest(
      alias.swapped(task), std::min(context.model.prompt_bytes() * 5 / 8, kMaxDigestBytes),
      context.model.settings().hide_indicators());
  pb::SummarizerReply answer;
  const llm::Reply reply = TRIPOD_TRY(context.model.ask(
      "summarizer", schema, {{"system", context.resources.prompts.summarizer}, {"user", digest}},
      answer));
  if (reply.outcome != llm::Outcome::kAnswered) {
    pb::Report report = verdict::assemble_report(task);
    verdict::add_gap(verdict::kModelGap, "the model's label", unusable(reply), report);
    return report;
  }
  // Which techniques the summary may name depends on the label that the guards leave.
  verdict::Opinion opinion{answer.label(), answer.category(), {}};
  const std::string said = without_echoes(answer.summary(), context.resources.prompts.summarizer);
  opinion.summary = keep_attributed(alias.swap(keep_shown(said, digest)),
                                    verdict::assemble_report(task, opinion).techniques(),
                                    context.resources.techniques);
  return verdict::assemble_report(task, opinion);
}

}  // namespace

Result<pb::Report> summarize(const Context& context, const pb::SummarizeTask& task) {
  pb::Report report = task.analysis() == pb::Report::model_reviewed && is_worth_asking(task)
                          ? TRIPOD_TRY(summarize_with_model(context, task))
                          : verdict::assemble_report(task);
  report.mutable_versions()->set_attack(context.resources.techniques.attack_version());
  return report;
}

}  // namespace tripod::agents
