#include "jobs/ledger.h"

#include "jobs/comparison.h"
#include "jobs/conversation.h"
#include "jobs/gauntlet.h"
#include "jobs/machine.h"
#include "jobs/queue.h"
#include "jobs/tasks.h"
#include "jobs/transcripts.h"
#include "store/reports.h"
#include "store/samples.h"
#include "store/timestamp.h"
#include "store/unparsed.h"
#include "verdict/carry_over.h"

namespace tripod::jobs {
namespace {

using pb::Job;
using pb::Ticket;
using store::Sync;

// Few enough that the daemon's loop is held for milliseconds.
constexpr std::size_t kRescoredAtOnce = 32;

bool same_stages(const pb::Versions& a, const pb::Versions& b) {
  return a.extractor() == b.extractor() && a.rules() == b.rules() &&
         a.summarizer() == b.summarizer();
}

bool same_workers(const pb::Versions& a, const pb::Versions& b) {
  return same_stages(a, b) && a.prompts() == b.prompts();
}

bool is_stale(const Job& job, const pb::Versions& current) {
  return job.state() == Job::running && !same_workers(job.versions(), current);
}

// A feed that arrives in another batch while it runs starts again, so that both get every member.
void remember_batch(Job& job, const pb::Sighting& newer) {
  if (job.state() != Job::running) return job.clear_earlier_sightings();
  if (job.sighting().batch() == newer.batch() || (job.extracted() && !job.has_feed())) return;
  *job.add_earlier_sightings() = job.sighting();
  if (!job.has_feed()) return;
  job.mutable_feed()->Clear();
  job.clear_tickets();
}

}  // namespace

class Ledger::Step {
 public:
  explicit Step(Ledger& ledger)
      : versions_(ledger.versions_), policy_(ledger.policy_), batch_(ledger.store_) {}

  // Lets `change` work on a job, which is empty if it is new, and stores it unless it still is.
  template <class Function>
  Result<> edit(const std::string& id, const Function& change) {
    Job job = TRIPOD_TRY(batch_.get(store::kJobs, id));
    JobRows old(job);
    TRIPOD_TRY(change(job));
    if (job.state() == Job::no_state) return {};
    if (old.state == Job::running && job.state() != Job::running) TRIPOD_TRY(note_end(job));
    changes_.push_back(TRIPOD_TRY(write_job(batch_, std::move(old), job)));
    return {};
  }

  Result<> renew(Job& job) {
    job.clear_tickets();
    return reopen(job);
  }

  Result<> reopen(Job& job) {
    open(job, versions_, TRIPOD_TRY(batch_.get(store::kStages, job.sha256())));
    // A new policy needs no worker.
    const std::uint32_t revision = status_of(job).revision();
    if (revision == 0 || job.rescore()) return {};
    pb::Report report = TRIPOD_TRY(report_at(job.sha256(), revision));
    if (report.versions().policy() == policy_.version()) return {};
    return judge_and_keep(job, std::move(report));
  }

  Result<> submit(const pb::Submission& submission, std::uint32_t depth) {
    TRIPOD_TRY(store::add_sighting(batch_, submission.sha256(), submission.sighting()));
    std::string id = job_id(submission.sha256(), submission.model());
    const pb::Shard& shard = submission.shard();
    if (shard.count() != 0) id += fmt::format("-{}of{}", shard.index(), shard.count());
    return edit(id, [&](Job& job) -> Result<> {
      // A feed's members share its time, so however often one arrival holds the same bytes, and
      // even if an archive holds itself, they are looked at once.
      const bool same_arrival = job.sighting().time() == submission.sighting().time();
      if (job.has_sighting() && same_arrival && depth >= job.depth()) return {};
      const bool running = job.state() == Job::running;
      if (!running || (job.bulk() && !submission.bulk()))
        job.set_queued(submission.sighting().time());
      job.set_bulk(submission.bulk() && (!running || job.bulk()));
      remember_batch(job, submission.sighting());
      if (shard.count() != 0) *job.mutable_shard() = shard;
      job.set_id(id);
      job.set_sha256(submission.sha256());
      *job.mutable_model() = submission.model();
      job.mutable_model()->clear_key();
      *job.mutable_sighting() = submission.sighting();
      job.set_depth(depth);
      begin_run(job, job.model().fresh() || job.model().replay());
      return reopen(job);
    });
  }

  Result<> rescore(const pb::Listing& listing, bool force, const Allowances& allowances,
                   pb::Rescoring& rescoring) {
    const std::string& sha256 = listing.sample().sha256();
    pb::Report report = TRIPOD_TRY(report_at(sha256, listing.revision()));
    if (force || !same_stages(report.versions(), versions_)) {
      pb::Rescoring::Pending& pending = *rescoring.add_pending();
      pending.set_job(sha256 + "-rescore");
      pending.mutable_earlier()->set_sha256(sha256);
      pending.mutable_earlier()->set_revision(listing.revision());
      return edit(pending.job(), [&](Job& job) {
        job.set_id(pending.job());
        return start_rescoring(job, listing, force);
      });
    }
    const Outcome before = outcome_of(report, allowances);
    if (report.versions().policy() != policy_.version()) {
      const bool differs = policy_.apply(report);
      report.set_time(store::timestamp());
      TRIPOD_TRY(store::revise_report(batch_, listing, report, differs));
    }
    compare(listing, before, outcome_of(report, allowances), rescoring);
    return {};
  }

  // Stores the part of an accepted result that is not kept in the job.
  Result<> keep(Job& job, const pb::TaskResult& result) {
    if (result.has_report()) return keep_report(job, result.report());
    if (job.conversation() && result.has_reviewed()) {
      return keep_exchange(job.sha256(), exchange_of(job, *job.inquiries().rbegin()));
    }
    if (result.has_unpacked()) return keep_members(job, result.unpacked());
    if (!result.has_ranking() && !result.extraction().has_bundle()) return {};
    pb::Stages stages = TRIPOD_TRY(batch_.get(store::kStages, job.sha256()));
    if (result.has_ranking()) {
      batch_.put(store::kRankings, job.sha256(), result.ranking());
      stages.set_rules(versions_.rules());
      stages.set_leads(result.ranking().leads_size());
    } else {
      batch_.put(store::kBundles, job.sha256(), result.extraction().bundle());
      if (stages.extractor() != versions_.extractor()) stages.Clear();
      stages.set_extractor(versions_.extractor());
    }
    batch_.put(store::kStages, job.sha256(), stages);
    return {};
  }

  Result<> keep_exchange(const std::string& sha256, const pb::Exchange& exchange) {
    const pb::Listing listing = TRIPOD_TRY(batch_.get(store::kListings, sha256));
    if (exchange.outcome() != pb::Reading::accepted || listing.revision() == 0) return {};
    pb::Report report = TRIPOD_TRY(report_at(sha256, listing.revision()));
    if (!verdict::add_exchange(exchange, report)) return {};
    policy_.apply(report);
    report.set_time(store::timestamp());
    return store::revise_report(batch_, listing, report, /*differs=*/true);
  }

  Result<Changes> commit(Sync sync) {
    TRIPOD_TRY(batch_.commit(sync));
    return std::move(changes_);
  }

 private:
  Result<pb::Report> report_at(const std::string& sha256, std::uint32_t revision) const {
    return batch_.get(store::kReports, store::numbered(sha256, revision));
  }

  Result<> note_end(const Job& job) {
    const std::string now = store::timestamp();
    for (const pb::Sighting& earlier : job.earlier_sightings())
      TRIPOD_TRY(store::note_end(batch_, earlier, now));
    return store::note_end(batch_, job.sighting(), now);
  }

  Result<> start_rescoring(Job& job, const pb::Listing& listing, bool force) {
    job.set_sha256(listing.sample().sha256());
    job.set_rescore(true);
    job.set_bulk(true);
    job.mutable_sighting()->set_name(listing.name());
    job.mutable_sighting()->set_time(store::timestamp());
    job.set_queued(job.sighting().time());
    job.clear_tickets();
    job.clear_reported();
    pb::Stages stages = TRIPOD_TRY(batch_.get(store::kStages, job.sha256()));
    if (force) stages.clear_rules();
    open(job, versions_, stages);
    return {};
  }

  Result<> submit_member(const Job& feed, const pb::Sighting& arrival, const pb::Member& member) {
    if (job_id(member.sha256(), feed.model()) == feed.id()) return {};
    pb::Submission submission;
    submission.set_sha256(member.sha256());
    *submission.mutable_model() = feed.model();
    submission.set_bulk(feed.bulk());
    *submission.mutable_sighting() = arrival;
    submission.mutable_sighting()->set_feed(store::full_name(arrival));
    submission.mutable_sighting()->set_name(member.name());
    return submit(submission, feed.depth() + 1);
  }

  Result<> keep_members(const Job& feed, const pb::Unpacked& page) {
    std::uint64_t place = feed.feed().members() - page.members_size();
    for (const pb::Member& member : page.members()) {
      pb::FeedMember record;
      *record.mutable_member() = member;
      if (member.error().empty()) {
        record.set_job(job_id(member.sha256(), feed.model()));
        // Each is a submission, since the member may be a feed that must hand it on.
        for (const pb::Sighting& earlier : feed.earlier_sightings()) {
          TRIPOD_TRY(submit_member(feed, earlier, member));
        }
        TRIPOD_TRY(submit_member(feed, feed.sighting(), member));
      }
      batch_.put(store::kMembers, store::numbered(feed.id(), place++), record);
    }
    return {};
  }

  Result<> keep_report(Job& job, pb::Report report) {
    report.mutable_sample()->set_sha256(job.sha256());
    pb::Versions& versions = *report.mutable_versions();
    versions.set_extractor(versions_.extractor());
    versions.set_rules(versions_.rules());
    versions.set_summarizer(versions_.summarizer());
    if (job.concluded()) {
      versions.set_prompts(versions_.prompts());
      if (versions.model().empty()) versions.set_model(job.model().name());
      *report.mutable_usage() = job.usage();
    }
    return judge_and_keep(job, std::move(report));
  }

  Result<> judge_and_keep(Job& job, pb::Report report) {
    std::uint32_t replaces = job.concluded() ? job.model_revision() : job.rules_revision();
    // Read in the step that replaces it, since a model may have finished meanwhile.
    const std::uint32_t latest = TRIPOD_TRY(batch_.get(store::kListings, job.sha256())).revision();
    const pb::Report current = TRIPOD_TRY(report_at(job.sha256(), latest));
    if (job.rescore()) {
      replaces = latest;
      verdict::carry_over(current, report);
    }
    for (const pb::Exchange& exchange : current.exchanges())
      verdict::add_exchange(exchange, report);
    policy_.apply(report);
    if (!job.concluded()) job.set_suspicion(suspicion_of(report.verdict()));
    report.set_time(store::timestamp());
    const std::uint32_t revision =
        TRIPOD_TRY(store::add_report(batch_, std::move(report), replaces, status_of(job).name()));
    job.concluded() ? job.set_model_revision(revision) : job.set_rules_revision(revision);
    return {};
  }

  const pb::Versions& versions_;
  const verdict::Policy& policy_;
  store::Batch batch_;
  Changes changes_;
};

Result<Changes> Ledger::renew(const std::string& id) {
  if (!is_stale(TRIPOD_TRY(store_.get(store::kJobs, id)), versions_)) return Changes{};
  Step step(*this);
  TRIPOD_TRY(step.edit(id, [&](Job& job) { return step.renew(job); }));
  return step.commit(Sync::kProcess);
}

Result<Changes> Ledger::submit(const pb::Submission& submission) {
  Step step(*this);
  TRIPOD_TRY(step.submit(submission, 0));
  return step.commit(Sync::kPower);
}

Result<Changes> Ledger::cancel(const std::string& id) {
  return end(id, Job::cancelled, "cancelled by 'tripod cancel'");
}

Result<Changes> Ledger::abandon(const std::string& id, const std::string& reason) {
  return end(id, Job::failed, reason);
}

Result<Changes> Ledger::end(const std::string& id, Job::State state, const std::string& reason) {
  Step step(*this);
  TRIPOD_TRY(step.edit(id, [&](Job& job) -> Result<> {
    stop(job, state, reason);
    return {};
  }));
  return step.commit(Sync::kPower);
}

Result<Changes> Ledger::retry(const std::string& id) {
  Step step(*this);
  TRIPOD_TRY(step.edit(id, [&](Job& job) -> Result<> {
    if (job.state() == Job::no_state) return {};
    begin_run(job, /*from_start=*/false);
    return step.reopen(job);
  }));
  return step.commit(Sync::kPower);
}

Result<Changes> Ledger::ask(const pb::ConversationRequest& request) {
  Step step(*this);
  TRIPOD_TRY(step.edit(conversation_id(request.sha256(), request.model()), [&](Job& job) {
    return add_question(request, job).and_then([&] { return step.reopen(job); });
  }));
  return step.commit(Sync::kPower);
}

Result<Changes> Ledger::audit(const pb::AuditRequest& request) {
  Step step(*this);
  TRIPOD_TRY(step.edit(audit_id(request), [&](Job& job) {
    begin_audit(request, job);
    return step.reopen(job);
  }));
  return step.commit(Sync::kPower);
}

Result<> Ledger::keep_exchange(const std::string& sha256, const pb::Exchange& exchange) {
  Step step(*this);
  TRIPOD_TRY(step.keep_exchange(sha256, exchange));
  TRIPOD_TRY(step.commit(Sync::kPower));
  return {};
}

bool Ledger::adopt(pb::Versions versions, verdict::Policy policy) {
  const bool same = same_workers(versions, versions_);
  versions_ = std::move(versions);
  policy_ = std::move(policy);
  return !same;
}

Result<RescoredPage> Ledger::rescore(const pb::Request::Rescore& request) {
  const auto rows = TRIPOD_TRY(
      store_.scan(store::kListings, {request.sha256(), request.after(), kRescoredAtOnce + 1}));
  const Allowances allowances = TRIPOD_TRY(Allowances::load(store_));
  RescoredPage page;
  Step step(*this);
  for (std::size_t i = 0; i < std::min(rows.size(), kRescoredAtOnce); ++i) {
    TRIPOD_TRY(step.rescore(rows[i].record, request.force(), allowances, page.rescoring));
  }
  if (rows.size() > kRescoredAtOnce) page.next = rows[kRescoredAtOnce - 1].key;
  page.changes = TRIPOD_TRY(step.commit(page.next.empty() ? Sync::kPower : Sync::kProcess));
  return page;
}

Result<std::optional<pb::Task>> Ledger::task(const std::string& id, std::uint64_t serial) const {
  const Job job = TRIPOD_TRY(store_.get(store::kJobs, id));
  const Ticket* ticket = find_ticket(job, serial);
  if (ticket == nullptr || is_stale(job, versions_)) return std::nullopt;
  Inputs inputs{.sample_path = store::sample_path(data_dir_, job.sha256())};
  const Needs needed = needs(ticket->kind());
  if (needed.bundle) {
    inputs.bundle = TRIPOD_TRY(store_.get(store::unparsed(store::kBundles), job.sha256())).bytes;
  }
  if (needed.ranking) inputs.ranking = TRIPOD_TRY(store_.get(store::kRankings, job.sha256()));
  pb::Task task = make_task(job, *ticket, std::move(inputs));
  if (task.has_model()) name_transcript(job, *ticket, task);
  return task;
}

Result<Changes> Ledger::complete(const std::string& id, std::uint64_t serial,
                                 const pb::TaskResult& result, std::uint32_t max_attempts) {
  Step step(*this);
  bool wanted = false;
  TRIPOD_TRY(step.edit(id, [&](Job& job) {
    wanted = find_ticket(job, serial) != nullptr;
    if (is_stale(job, versions_)) return step.renew(job);
    return advance(job, serial, result, max_attempts) ? step.keep(job, result) : Result<>();
  }));
  if (!wanted) return Changes{};
  // A step that a power cut undoes is simply taken again, since the submission was synced.
  return step.commit(Sync::kProcess);
}

}  // namespace tripod::jobs
