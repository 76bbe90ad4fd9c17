#include "jobs/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/limits.h"
#include "jobs/budget.h"
#include "jobs/gauntlet.h"
#include "llm/usage.h"

namespace tripod::jobs {
namespace {

using pb::Inquiry;
using pb::Job;
using pb::Ticket;

void want(Job& job, Ticket::Kind kind, std::uint32_t inquiry = 0, std::uint32_t failures = 0) {
  const auto is_same = [&](const Ticket& ticket) {
    return ticket.kind() == kind && ticket.inquiry() == inquiry;
  };
  if (std::ranges::any_of(job.tickets(), is_same)) return;
  job.set_serial(job.serial() + 1);
  Ticket& ticket = *job.add_tickets();
  ticket.set_kind(kind);
  ticket.set_inquiry(inquiry);
  ticket.set_serial(job.serial());
  ticket.set_failures(failures);
}

void plan_feed(Job& job) {
  const pb::FeedProgress& feed = job.feed();
  if (job.depth() >= kMaxNesting) {
    stop(job, Job::failed, fmt::format("archives are nested more than {} deep", kMaxNesting));
  } else if (!feed.unpacked()) {
    want(job, Ticket::unpack);
  } else if (feed.unreadable() > 0) {
    stop(job, Job::failed,
         fmt::format("{} of its {} members could not be unpacked; {}", feed.unreadable(),
                     feed.members(), feed.first_error()));
  } else {
    stop(job, Job::done, fmt::format("a feed; members: {}", feed.members()));
  }
}

void plan_inquiries(Job& job) {
  for (std::uint32_t index = 0; const Inquiry& inquiry : job.inquiries()) {
    if (inquiry.next() == Inquiry::explore && !waits(inquiry)) want(job, Ticket::explore, index);
    if (inquiry.next() == Inquiry::review) want(job, Ticket::review, index);
    ++index;
  }
}

void start_wave(Job& job) {
  fund_wave(job);
  plan_inquiries(job);
}

void plan_conversation(Job& job) {
  plan_inquiries(job);
  if (job.tickets().empty()) stop(job, Job::done, "answered");
}

void plan_audit(Job& job) {
  next_turn(job) ? want(job, Ticket::gauntlet) : stop(job, Job::done, "audited");
}

void plan(Job& job) {
  if (job.state() != Job::running) return;
  if (!job.extracted()) return want(job, Ticket::extract);
  if (job.has_feed()) return plan_feed(job);
  if (!job.ranked()) return want(job, Ticket::rank);
  if (job.conversation()) return plan_conversation(job);
  if (job.audit()) return plan_audit(job);
  if (!job.reported()) return want(job, Ticket::report);
  if (job.rescore()) return stop(job, Job::done, "rescored");
  if (job.model().url().empty()) return stop(job, Job::done, "analysed by the rules");
  if (job.concluded()) return stop(job, Job::done, "analysed by the rules and a model");
  if (!job.unreviewed().empty()) {
    return stop(job, Job::done, "analysed by the rules alone: " + job.unreviewed());
  }
  if (!job.has_manifest()) return want(job, Ticket::manifest);
  plan_inquiries(job);
  // The table is drawn up once, so no lead is read after that.
  if (job.tickets().empty() && job.gauntlet_turns() == 0) start_wave(job);
  if (job.tickets().empty()) want(job, next_turn(job) ? Ticket::gauntlet : Ticket::conclude);
}

// Feeds carry notes beside their samples, and a page saved as a page is no failed download.
bool is_side_file(std::string_view name) {
  constexpr std::array kEndings = {".json", ".html", ".htm", ".xml", ".txt", ".csv", ".md", ".log"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return name.ends_with(ending); });
}

void take_extraction(Job& job, const pb::Extraction& extraction) {
  if (extraction.has_unsupported()) {
    const pb::Unsupported& what = extraction.unsupported();
    return stop(job,
                what.broken() && !is_side_file(job.sighting().name()) ? Job::failed : Job::skipped,
                "not an app that can be analysed: " + what.description());
  }
  job.set_extracted(true);
  if (extraction.feed()) job.mutable_feed();
}

void take_members(pb::FeedProgress& feed, const pb::Unpacked& page) {
  for (const pb::Member& member : page.members()) {
    if (member.error().empty()) continue;
    if (feed.unreadable() == 0) feed.set_first_error(member.name() + ": " + member.error());
    feed.set_unreadable(feed.unreadable() + 1);
  }
  feed.set_members(feed.members() + page.members_size());
  feed.set_next(page.next());
  feed.set_unpacked(page.next() == 0);
}

void keep_distinct(google::protobuf::RepeatedField<std::uint32_t>& indexes, std::uint32_t end) {
  std::set<std::uint32_t> seen;
  const auto is_spare = [&](std::uint32_t index) {
    return index >= end || !seen.insert(index).second;
  };
  indexes.erase(std::remove_if(indexes.begin(), indexes.end(), is_spare), indexes.end());
}

void take_manifest(Job& job, const pb::ManifestAnalysis& analysis) {
  pb::ManifestAnalysis& kept = *job.mutable_manifest() = analysis;
  keep_distinct(*kept.mutable_lead_order(), kept.leads().empty() ? job.leads() : kept.leads_size());
  keep_distinct(*kept.mutable_alerts(), UINT32_MAX);
}

void take_explored(Inquiry& inquiry, const pb::Thread& thread) {
  const bool has_ended = thread.reviews_size() > inquiry.thread().reviews_size();
  *inquiry.mutable_thread() = thread;
  inquiry.set_next(thread.has_claim() && !has_ended ? Inquiry::review : Inquiry::finished);
}

void take_reviewed(Inquiry& inquiry, const pb::Thread& thread, std::uint32_t max_revisions) {
  *inquiry.mutable_thread() = thread;
  const auto revisions =
      std::ranges::count(thread.reviews(), pb::Review::revise, &pb::Review::decision);
  const bool sent_back = thread.reviews().rbegin()->decision() == pb::Review::revise;
  inquiry.set_next(sent_back && !inquiry.of_rule() && revisions <= max_revisions
                       ? Inquiry::explore
                       : Inquiry::finished);
  if (inquiry.next() == Inquiry::explore) wait_if_short(inquiry);
}

// Holding workers to this is what makes every job end.
bool answers(const Job& job, const Ticket& ticket, const pb::TaskResult& result) {
  const auto reviews = [&] { return job.inquiries(ticket.inquiry()).thread().reviews_size(); };
  switch (ticket.kind()) {
    case Ticket::extract: {
      const pb::Extraction& extraction = result.extraction();
      return extraction.has_bundle() || extraction.feed() || extraction.has_unsupported();
    }
    case Ticket::unpack: {
      const std::uint64_t next = result.unpacked().next();
      return result.has_unpacked() && (next == 0 || next > job.feed().next());
    }
    case Ticket::rank:
      return result.has_ranking();
    case Ticket::manifest:
      return result.has_manifest();
    case Ticket::explore:
      return result.has_explored() && result.explored().reviews_size() >= reviews();
    case Ticket::review:
      return result.reviewed().reviews_size() > reviews();
    case Ticket::gauntlet:
      return result.has_gauntlet() && follows(job, result.gauntlet());
    default:
      return result.has_report();
  }
}

bool is_inquiry(const Ticket& ticket) {
  return ticket.kind() == Ticket::explore || ticket.kind() == Ticket::review;
}

// A task that failed is not charged: its next attempt has the same allowance, so it asks the same
// questions, and the recorded calls that answer them are charged then.
void charge(Job& job, const Ticket& ticket, std::uint32_t spent) {
  if (ticket.kind() != Ticket::conclude) job.set_spent(job.spent() + spent);
  if (!is_inquiry(ticket)) return;
  Inquiry& inquiry = *job.mutable_inquiries(ticket.inquiry());
  inquiry.set_spent(std::min<std::uint64_t>(std::uint64_t{inquiry.spent()} + spent, UINT32_MAX));
}

void take_result(Job& job, const Ticket& ticket, const pb::TaskResult& result) {
  charge(job, ticket, result.spent());
  switch (ticket.kind()) {
    case Ticket::extract:
      return take_extraction(job, result.extraction());
    case Ticket::unpack:
      return take_members(*job.mutable_feed(), result.unpacked());
    case Ticket::rank:
      job.set_leads(result.ranking().leads_size());
      return job.set_ranked(true);
    case Ticket::report:
      return job.set_reported(true);
    case Ticket::manifest:
      return take_manifest(job, result.manifest());
    case Ticket::explore:
      return take_explored(*job.mutable_inquiries(ticket.inquiry()), result.explored());
    case Ticket::review:
      return take_reviewed(*job.mutable_inquiries(ticket.inquiry()), result.reviewed(),
                           job.model().max_revisions());
    case Ticket::gauntlet:
      *job.mutable_gauntlet() = result.gauntlet();
      return job.set_gauntlet_turns(job.gauntlet_turns() + 1);
    default:
      return job.set_concluded(true);
  }
}

void take_failure(Job& job, const Ticket& ticket, const pb::Failure& failure,
                  std::uint32_t max_attempts) {
  const std::string why =
      failure.message().empty() ? "a worker returned the wrong kind of result" : failure.message();
  const std::uint32_t failures = ticket.failures() + 1;
  if (failure.cause() == pb::Failure::daily_cap && !job.conversation() && !job.audit()) {
    // The rules' report is made again, to say that it is all there is.
    job.set_unreviewed(why);
    job.clear_tickets();
    job.clear_reported();
  } else if (failure.cause() == pb::Failure::internal && failures < max_attempts) {
    want(job, ticket.kind(), ticket.inquiry(), failures);
  } else if (failure.cause() == pb::Failure::sample && is_inquiry(ticket)) {
    job.mutable_inquiries(ticket.inquiry())->set_next(Inquiry::dropped);
  } else {
    stop(job, Job::failed, failures > 1 ? fmt::format("{} ({} attempts)", why, failures) : why);
  }
}

}  // namespace

std::string job_id(const std::string& sha256, const pb::ModelSettings& model) {
  if (model.url().empty()) return sha256;
  const pb::ModelSettings profile = llm::analysis_profile(model);
  return sha256 + "-" + tripod::sha256(as_bytes(profile.SerializeAsString())).substr(0, 16);
}

void open(Job& job, const pb::Versions& current, const pb::Stages& stored) {
  const pb::Versions& old = job.versions();
  const bool new_extractor = old.extractor() != current.extractor();
  const bool new_ranking = new_extractor || old.rules() != current.rules();
  const bool new_report = new_ranking || old.summarizer() != current.summarizer();
  const bool new_inquiries = new_ranking || old.prompts() != current.prompts();
  // A feed's members are seen again with it, so a feed that has ended is unpacked afresh.
  if (new_extractor || job.state() != Job::running) job.clear_feed();
  if (new_report) job.clear_reported();
  if (new_inquiries && !job.conversation()) {
    job.clear_spent();
    job.clear_manifest();
    job.clear_inquiries();
    job.clear_usage();
    restart_gauntlet(job);
  }
  if (new_report || new_inquiries) {
    job.clear_concluded();
    job.clear_tickets();
  }
  *job.mutable_versions() = current;
  if (job.tickets().empty() && !job.has_feed()) {
    job.set_extracted(stored.extractor() == current.extractor());
    job.set_ranked(job.extracted() && stored.rules() == current.rules());
    job.set_leads(stored.leads());
  }
  job.set_state(Job::running);
  job.clear_reason();
  // While the report that says so is still being made, the job has yet to end on the rules.
  if (job.reported() || new_report) job.clear_unreviewed();
  plan(job);
}

const Ticket* find_ticket(const Job& job, std::uint64_t serial) {
  const auto found = std::ranges::find(job.tickets(), serial, &Ticket::serial);
  return found == job.tickets().end() ? nullptr : &*found;
}

bool advance(Job& job, std::uint64_t serial, const pb::TaskResult& result,
             std::uint32_t max_attempts) {
  auto& tickets = *job.mutable_tickets();
  const auto found = std::ranges::find(tickets, serial, &Ticket::serial);
  if (found == tickets.end()) return false;
  const Ticket ticket = std::move(*found);
  tickets.erase(found);
  llm::add_usage(*job.mutable_usage(), result.usage());
  const bool answered = answers(job, ticket, result);
  if (answered) {
    take_result(job, ticket, result);
  } else {
    take_failure(job, ticket, result.failure(), max_attempts);
  }
  plan(job);
  return answered;
}

void stop(Job& job, Job::State state, const std::string& reason) {
  if (job.state() != Job::running) return;
  job.set_state(state);
  job.set_reason(reason);
  job.clear_tickets();
}

}  // namespace tripod::jobs
