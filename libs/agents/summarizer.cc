#include "agents/summarizer.h"

#include <algorithm>

#include "agents/digest.h"
#include "agents/prose.h"
#include "proto/replies.pb.h"
#include "rules/vocabulary.h"
#include "verdict/carry_over.h"
#include "verdict/report.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kMaxDigestBytes = 14'000;

pb::Gap model_gap(std::string where, std::string reason) {
  pb::Gap gap;
  gap.set_kind(verdict::kModelGap);
  gap.set_where(std::move(where));
  gap.set_reason(std::move(reason));
  return gap;
}

// The Explorer answered `revise` with no claim, so the record keeps one under the lead's title.
void record_withdrawal(const Context& context, pb::Thread& thread) {
  thread.mutable_claim()->set_proposed_by(author("explorer", context));
  pb::Review& review = *thread.add_reviews();
  review.set_by(author("explorer", context));
  review.set_decision(pb::Review::reject);
  review.set_reason("The claim was withdrawn.");
}

void ground_prose(pb::Thread& thread) {
  pb::Finding& claim = *thread.mutable_claim();
  Grounds grounds;
  grounds.add(thread.lead());
  if (thread.reviews().rbegin()->decision() == pb::Review::accept) grounds.add(claim);
  claim.set_title(grounds.keep_grounded(claim.title()));
  if (claim.title().empty()) claim.set_title(thread.lead().title());
  claim.set_summary(grounds.keep_grounded(claim.summary()));
  for (pb::Review& review : *thread.mutable_reviews()) {
    // The verifier's feedback repeats whatever was invented.
    const bool is_feedback = review.by() == "verifier" && review.decision() != pb::Review::accept;
    review.set_reason(is_feedback ? "A citation or technique did not hold against the sample."
                                  : grounds.keep_grounded(review.reason()));
  }
}

// Leaves the threads fit for a report. One that ended with no usable reply becomes a gap instead,
// and its lead counts as unread.
std::vector<pb::Gap> settle_threads(const Context& context, pb::SummarizeTask& task) {
  std::vector<pb::Gap> gaps;
  google::protobuf::RepeatedPtrField<pb::Thread> threads;
  threads.Swap(task.mutable_threads());
  for (pb::Thread& thread : threads) {
    if (!thread.reviews().empty()) {
      const pb::Review& last = *thread.reviews().rbegin();
      if (last.decision() == pb::Review::no_decision) {
        gaps.push_back(model_gap(thread.lead().title(), last.reason()));
        continue;
      }
      if (!thread.has_claim()) record_withdrawal(context, thread);
      ground_prose(thread);
    }
    *task.add_threads() = std::move(thread);
  }
  return gaps;
}

std::string ground_summary(std::string_view summary, const pb::Report& report,
                           const knowledge::Techniques& techniques) {
  Grounds grounds;
  for (pb::Finding finding : report.findings()) {
    *finding.mutable_techniques() = report.techniques();
    grounds.add(finding);
  }
  for (const pb::TechniqueEntry& entry : techniques.entries()) {
    const auto covers = [&entry](const pb::Technique& attributed) {
      return attributed.name().find(entry.name()) != std::string::npos;
    };
    if (std::ranges::none_of(report.techniques(), covers)) grounds.forbid(entry.name());
  }
  return grounds.keep_grounded(summary);
}

Result<pb::Report> summarize_with_model(const Context& context, pb::SummarizeTask task) {
  std::vector<pb::Gap> gaps = settle_threads(context, task);

  const llm::Schema schema =
      llm::Schema::object({{"summary", llm::Schema::text(900)},
                           {"label", llm::Schema::choice({"benign", "suspicious", "malicious"})},
                           {"category", choice_or_none(rules::kCategories)}});
  const std::string digest =
      write_digest(task, std::min(context.model.prompt_bytes() * 3 / 4, kMaxDigestBytes),
                   context.model.settings().hide_indicators());
  pb::SummarizerReply answer;
  const llm::Reply reply = TRIPOD_TRY(context.model.ask(
      "summarizer", schema, {{"system", context.resources.prompts.summarizer}, {"user", digest}},
      answer));

  std::optional<verdict::Opinion> opinion;
  if (reply.outcome == llm::Outcome::kAnswered) {
    // Which techniques the summary may name depends on the label that the guards leave.
    opinion = {answer.label(), answer.category(), {}};
    opinion->summary = ground_summary(answer.summary(), verdict::assemble_report(task, opinion),
                                      context.resources.techniques);
  } else {
    gaps.push_back(model_gap("the model's label", unusable(reply)));
  }
  pb::Report report = verdict::assemble_report(task, opinion);
  report.mutable_coverage()->mutable_gaps()->Add(gaps.begin(), gaps.end());
  return report;
}

}  // namespace

Result<pb::Report> summarize(const Context& context, const pb::SummarizeTask& task) {
  pb::Report report = task.analysis() == pb::Report::model_reviewed
                          ? TRIPOD_TRY(summarize_with_model(context, task))
                          : verdict::assemble_report(task);
  report.mutable_versions()->set_attack(context.resources.techniques.attack_version());
  return report;
}

}  // namespace tripod::agents
