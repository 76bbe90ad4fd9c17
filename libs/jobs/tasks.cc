#include "jobs/tasks.h"

#include <fmt/core.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <utility>

#include "jobs/budget.h"
#include "jobs/gauntlet.h"
#include "verdict/consensus.h"
#include "verdict/report.h"
#include "verdict/threads.h"

namespace tripod::jobs {
namespace {

using pb::Ticket;

constexpr int kExchangesRemembered = 8;

pb::Thread thread_of(const pb::Job& job, int place, const pb::Ranking& ranking) {
  const pb::Inquiry& inquiry = job.inquiries(place);
  if (inquiry.has_thread()) return inquiry.thread();
  pb::Thread thread;
  thread.set_own_package(ranking.own_package());
  thread.set_of_rule(inquiry.of_rule());
  thread.set_question(inquiry.question());
  const int index = static_cast<int>(inquiry.index());
  const auto& leads = job.manifest().leads().empty() ? ranking.leads() : job.manifest().leads();
  if (job.conversation()) {
    thread.mutable_lead()->set_title("An answer to an analyst's question");
  } else if (inquiry.of_rule()) {
    if (index < ranking.findings_size()) *thread.mutable_claim() = ranking.findings(index);
  } else if (index < leads.size()) {
    *thread.mutable_lead() = leads[index];
  }
  if (!job.conversation() && !verdict::lacks(job.model(), pb::ModelSettings::domain)) return thread;
  for (int i = std::max(0, place - kExchangesRemembered); i < place; ++i) {
    if (job.inquiries(i).next() == pb::Inquiry::finished) {
      *thread.add_earlier() = verdict::exchange_of(job.inquiries(i).thread());
    }
  }
  return thread;
}

// On the wire, an unknown field is the same as the known one of that number.
template <class Part>
void give_bundle(Part& part, std::string serialised) {
  auto& fields = *Part::GetReflection()->MutableUnknownFields(&part);
  *fields.AddLengthDelimited(Part::kBundleFieldNumber) = std::move(serialised);
}

void fill_summary(const pb::Job& job, Ticket::Kind kind, Inputs inputs, pb::SummarizeTask& task) {
  give_bundle(task, std::move(inputs.bundle));
  *task.mutable_ranking() = std::move(inputs.ranking);
  if (kind == Ticket::report) {
    task.set_analysis(job.model().url().empty() ? pb::Report::rules_only : pb::Report::provisional);
    if (job.unreviewed().empty()) return;
    task.set_analysis(pb::Report::not_reviewed);
    task.set_unreviewed(job.unreviewed());
    *task.mutable_usage() = job.usage();
    return;
  }
  task.set_analysis(pb::Report::model_reviewed);
  *task.mutable_manifest() = job.manifest();
  if (job.has_gauntlet()) *task.mutable_gauntlet() = job.gauntlet();
  *task.mutable_usage() = job.usage();
  for (const pb::Inquiry& inquiry : job.inquiries()) {
    if (inquiry.next() == pb::Inquiry::finished) *task.add_threads() = inquiry.thread();
  }
}

void fill_turn(const pb::Job& job, Inputs inputs, pb::GauntletTask& task) {
  const Turn turn = next_turn(job).value_or(Turn{});
  task.set_round(turn.round);
  task.set_tool(turn.tool);
  task.set_audit(job.audit());
  task.set_own_package(inputs.ranking.own_package());
  give_bundle(task, std::move(inputs.bundle));
  *task.mutable_table() = job.gauntlet();
  if (job.audit()) return;
  const pb::ManifestAnalysis& agenda = job.manifest();
  const auto& leads = agenda.leads().empty() ? inputs.ranking.leads() : agenda.leads();
  for (const std::uint32_t index : agenda.lead_order()) {
    if (std::cmp_less(index, leads.size())) *task.add_leads() = leads[static_cast<int>(index)];
  }
  if (turn.round != pb::GauntletTask::muster) return;
  pb::SummarizeTask so_far;
  fill_summary(job, Ticket::conclude, {.ranking = std::move(inputs.ranking)}, so_far);
  *task.mutable_table() = verdict::table_of(verdict::accepted_findings(so_far));
}

std::string waits_on(const pb::Job& job) {
  switch (job.tickets(0).kind()) {
    case Ticket::extract:
      return "the extractor";
    case Ticket::unpack:
      return fmt::format("the extractor, to unpack member {}", job.feed().members() + 1);
    case Ticket::rank:
      return "the rules";
    case Ticket::report:
      return "the summarizer";
    case Ticket::manifest:
      return "the model, to read the manifest";
    case Ticket::conclude:
      return "the model, for its verdict";
    case Ticket::gauntlet: {
      const Turn turn = next_turn(job).value_or(Turn{});
      return fmt::format("the gauntlet's {}{}{}", pb::GauntletTask::Round_Name(turn.round),
                         turn.tool.empty() ? "" : ", with ", turn.tool);
    }
    default:
      if (job.conversation()) return "the model's answer";
      return fmt::format("the model, which has read {} of at most {} leads and alerts",
                         job.inquiries_size() - job.tickets_size(), agenda_size(job));
  }
}

}  // namespace

Needs needs(Ticket::Kind kind) {
  const bool whole = kind == Ticket::report || (asks_model(kind) && kind != Ticket::review);
  return {.bundle = whole || kind == Ticket::rank, .ranking = whole || kind == Ticket::review};
}

bool asks_model(Ticket::Kind kind) { return kind >= Ticket::manifest; }

pb::Task make_task(const pb::Job& job, const Ticket& ticket, Inputs inputs) {
  pb::Task task;
  task.set_sha256(job.sha256());
  if (asks_model(ticket.kind())) {
    *task.mutable_model() = job.model();
    task.set_allowance(allowance_of(job, ticket));
  }
  switch (ticket.kind()) {
    case Ticket::extract:
      task.mutable_extract()->set_path(inputs.sample_path);
      break;
    case Ticket::unpack:
      task.mutable_unpack()->set_path(inputs.sample_path);
      task.mutable_unpack()->set_start(job.feed().next());
      *task.mutable_unpack()->mutable_shard() = job.shard();
      break;
    case Ticket::rank:
      give_bundle(*task.mutable_rank(), std::move(inputs.bundle));
      break;
    case Ticket::manifest:
      give_bundle(*task.mutable_manifest(), std::move(inputs.bundle));
      *task.mutable_manifest()->mutable_leads() = std::move(*inputs.ranking.mutable_leads());
      *task.mutable_manifest()->mutable_findings() = std::move(*inputs.ranking.mutable_findings());
      break;
    case Ticket::explore:
      *task.mutable_explore()->mutable_thread() = thread_of(job, ticket.inquiry(), inputs.ranking);
      give_bundle(*task.mutable_explore(), std::move(inputs.bundle));
      if (job.conversation())
        *task.mutable_explore()->mutable_findings() = inputs.ranking.findings();
      break;
    case Ticket::review:
      *task.mutable_review()->mutable_thread() = thread_of(job, ticket.inquiry(), inputs.ranking);
      break;
    case Ticket::gauntlet:
      fill_turn(job, std::move(inputs), *task.mutable_gauntlet());
      break;
    default:
      fill_summary(job, ticket.kind(), std::move(inputs), *task.mutable_summarize());
  }
  return task;
}

pb::JobStatus status_of(const pb::Job& job) {
  pb::JobStatus status;
  status.set_id(job.id());
  status.set_sha256(job.sha256());
  const pb::Sighting& seen = job.sighting();
  status.set_name(seen.feed().empty() ? seen.name() : seen.feed() + "!/" + seen.name());
  status.set_state(job.state());
  status.set_reason(job.tickets().empty() ? job.reason() : "waits on " + waits_on(job));
  status.set_batch(seen.batch());
  status.set_bulk(job.bulk());
  status.set_model_url(job.model().url());
  if (job.reported()) {
    status.set_revision(job.concluded() ? job.model_revision() : job.rules_revision());
  }
  status.set_capped(job.state() == pb::Job::done && !job.unreviewed().empty());
  status.set_feed(job.has_feed());
  status.set_members(job.feed().members());
  return status;
}

}  // namespace tripod::jobs
