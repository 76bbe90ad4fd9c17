#include "records/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "jobs/job_rows.h"
#include "jobs/machine.h"
#include "jobs/transcripts.h"
#include "records/notes.h"
#include "store/index.h"
#include "store/samples.h"
#include "store/timestamp.h"
#include "verdict/carry_over.h"
#include "verdict/judge.h"

namespace tripod::records {
namespace {

using pb::Job;

bool is_key(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return c > ' ' && c < '~' && c != '/'; });
}

bool supersedes(const pb::Report& theirs, const pb::Report& ours) {
  if (ours.revision() == 0) return true;
  if (store::say_the_same(ours, theirs) || store::outranks(ours, theirs)) return false;
  return store::outranks(theirs, ours) || theirs.time() > ours.time();
}

// What analysts' questions have found outlives a merge, as it does re-analysis.
bool join_exchanges(const pb::Report& from, pb::Report& report) {
  bool added = false;
  for (const pb::Exchange& exchange : from.exchanges())
    added |= verdict::add_exchange(exchange, report);
  if (!added) return false;
  verdict::judge(report);
  report.set_time(std::max(report.time(), from.time()));
  // The next rescoring weighs them.
  report.mutable_versions()->clear_policy();
  return true;
}

// Whether `theirs` is the same conversation, further on.
bool continues(const Job& theirs, const Job& ours) {
  const auto same = [](const pb::Inquiry& a, const pb::Inquiry& b) {
    return a.asked() == b.asked();
  };
  return theirs.inquiries_size() > ours.inquiries_size() &&
         std::equal(ours.inquiries().begin(), ours.inquiries().end(), theirs.inquiries().begin(),
                    same);
}

// One sample's.
class Merger {
 public:
  Merger(store::Batch& batch, const pb::SampleRecords& theirs, pb::Merged& merged)
      : batch_(batch),
        store_(batch.store()),
        theirs_(theirs),
        sha256_(theirs.sha256()),
        merged_(merged) {}

  Result<> run() {
    merged_.set_samples(merged_.samples() + 1);
    const bool is_new = TRIPOD_TRY(store_.get(store::kHistories, sha256_)).number() == 0;
    merged_.set_new_samples(merged_.new_samples() + is_new);
    TRIPOD_TRY(store::enrol(batch_, sha256_));
    for (const pb::Sighting& sighting : theirs_.sightings()) {
      merged_.set_sightings(merged_.sightings() +
                            TRIPOD_TRY(store::add_sighting(batch_, sha256_, sighting)));
    }
    const bool new_case = TRIPOD_TRY(add_events(batch_, sha256_, theirs_.case_log()));
    merged_.set_case_records(merged_.case_records() + new_case);
    TRIPOD_TRY(merge_reports(new_case));
    TRIPOD_TRY(merge_work());
    return merge_calls();
  }

 private:
  Result<> merge_reports(bool new_case) {
    pb::Listing listing = TRIPOD_TRY(store_.get(store::kListings, sha256_));
    pb::Report current =
        TRIPOD_TRY(store_.get(store::kReports, store::numbered(sha256_, listing.revision())));
    auto unmatched = TRIPOD_TRY(store_.scan(store::kReports, {sha256_ + '/'}));
    const std::uint32_t known = listing.revisions();
    pb::Report loser;
    for (pb::Report report : theirs_.reports()) {
      report.clear_sightings();
      report.clear_case_record();
      const auto twin = std::ranges::find_if(
          unmatched, [&](const auto& row) { return store::say_the_same(row.record, report); });
      const bool is_new = twin == unmatched.end();
      const bool leads = report.revision() == theirs_.current() && supersedes(report, current);
      if (is_new) listing.set_revisions(listing.revisions() + 1);
      const std::uint32_t revision = is_new ? listing.revisions() : twin->record.revision();
      if (!is_new) unmatched.erase(twin);
      revisions_[report.revision()] = revision;
      if (report.revision() == theirs_.current()) loser = leads ? current : report;
      report.set_revision(revision);
      if (is_new || leads) batch_.put(store::kReports, store::numbered(sha256_, revision), report);
      if (!leads) continue;
      superseded_ = true;
      current = std::move(report);
      listing.set_name(theirs_.name());
    }
    const bool joined = join_exchanges(loser, current);
    if (joined) {
      listing.set_revisions(listing.revisions() + 1);
      current.set_revision(listing.revisions());
      batch_.put(store::kReports, store::numbered(sha256_, current.revision()), current);
    }
    merged_.set_reports(merged_.reports() + listing.revisions() - known);
    if (current.revision() != 0 && (superseded_ || joined || new_case)) {
      return store::make_current(batch_, listing, std::move(current),
                                 store::ReportChange::Cause::kImport);
    }
    if (listing.revisions() != known) batch_.put(store::kListings, sha256_, listing);
    return {};
  }

  // The jobs, and the stages' results that spare them work when the sample is seen again.
  Result<> merge_work() {
    const auto ours = TRIPOD_TRY(store_.scan(store::kJobs, {sha256_}));
    const bool busy = std::ranges::any_of(
        ours, [](const auto& row) { return row.record.state() == Job::running; });
    const bool lacking = TRIPOD_TRY(store_.get(store::kStages, sha256_)).extractor().empty();
    if (!busy && (lacking || superseded_) && !theirs_.stages().extractor().empty()) {
      batch_.put(store::kStages, sha256_, theirs_.stages());
      batch_.put(store::kBundles, sha256_, theirs_.bundle());
      batch_.put(store::kRankings, sha256_, theirs_.ranking());
    }
    for (const Job& job : theirs_.jobs()) {
      const Job own = TRIPOD_TRY(batch_.get(store::kJobs, job.id()));
      const bool better = own.conversation() ? continues(job, own)
                                             : job.state() == Job::done &&
                                                   (own.state() != Job::done || superseded_);
      if (own.state() == Job::no_state || (better && own.state() != Job::running))
        TRIPOD_TRY(adopt(job));
    }
    return {};
  }

  Result<> adopt(Job job) {
    jobs::stop(job, Job::cancelled,
               "it had not ended when it was exported; 'tripod retry' with its hash resumes it");
    job.clear_tickets();
    job.mutable_model()->clear_key();
    for (const pb::Report& report : theirs_.reports()) {
      if (report.revision() == job.rules_revision() || report.revision() == job.model_revision())
        TRIPOD_TRY(store::note_end(batch_, job.sighting(), report.time()));
    }
    job.set_rules_revision(revisions_[job.rules_revision()]);
    job.set_model_revision(revisions_[job.model_revision()]);
    for (const auto& unreadable : theirs_.unreadable()) {
      if (unreadable.job() != job.id()) continue;
      pb::FeedMember record;
      *record.mutable_member() = unreadable.member();
      batch_.put(store::kMembers, store::numbered(job.id(), unreadable.place()), record);
    }
    return jobs::put_job(batch_, job);
  }

  // They do not join the cache across samples: another store's replies answer for no sample but
  // their own.
  Result<> merge_calls() {
    if (theirs_.calls().empty()) return {};
    std::set<std::pair<std::string, std::string>> known;
    std::map<std::string, std::uint32_t> attempts;
    for (const auto& [key, call] : TRIPOD_TRY(store_.scan(jobs::kCalls, {sha256_ + '/'}))) {
      known.emplace(call.request_hash(), call.time());
      attempts[call.request_hash()] = call.attempt();
    }
    for (pb::RecordedCall call : theirs_.calls()) {
      if (!known.emplace(call.request_hash(), call.time()).second) continue;
      std::uint32_t& attempt = attempts[call.request_hash()];
      attempt = std::max(attempt + 1, call.attempt());
      call.set_attempt(attempt);
      batch_.put(jobs::kCalls, store::numbered(sha256_ + '/' + call.request_hash(), attempt), call);
    }
    return {};
  }

  store::Batch& batch_;
  const store::Store& store_;
  const pb::SampleRecords& theirs_;
  const std::string& sha256_;
  pb::Merged& merged_;
  std::map<std::uint32_t, std::uint32_t> revisions_;  // Ours, by theirs.
  bool superseded_ = false;                           // Their current report has become ours.
};

Result<bool> merge_allowance(store::Batch& batch, const pb::Allowance& theirs) {
  if (!store::is_hex(theirs.id()) || !store::is_timestamp(theirs.added()) ||
      !store::is_timestamp(theirs.expires())) {
    return fail("an allowance makes no sense");
  }
  if (TRIPOD_TRY(batch.get(store::kAllowances, theirs.id())).added() >= theirs.added())
    return false;
  batch.put(store::kAllowances, theirs.id(), theirs);
  return true;
}

}  // namespace

Result<> check_records(const pb::SampleRecords& records) {
  const std::string& sha256 = records.sha256();
  if (!store::is_sha256(sha256)) return fail("'{}' is not a SHA-256", shorten(sha256, 80));
  const auto wrong = [&](std::string_view what) {
    return fail("{}: {} makes no sense", sha256, what);
  };
  for (const pb::Sighting& sighting : records.sightings()) {
    if (!store::is_timestamp(sighting.time())) return wrong("a sighting");
  }
  std::set<std::uint32_t> revisions = {0};
  for (const pb::Report& report : records.reports()) {
    if (report.sample().sha256() != sha256 || !revisions.insert(report.revision()).second ||
        !pb::Verdict::Label_IsValid(report.verdict().label()) ||
        !store::is_timestamp(report.time())) {
      return wrong("a report");
    }
  }
  if (!revisions.contains(records.current()) ||
      (records.current() == 0) != records.reports().empty()) {
    return wrong("its current revision");
  }
  for (const Job& job : records.jobs()) {
    if (job.sha256() != sha256 || !job.id().starts_with(sha256) || !is_key(job.id()) ||
        job.state() == Job::no_state || !Job::State_IsValid(job.state())) {
      return wrong("a job");
    }
  }
  for (const pb::RecordedCall& call : records.calls()) {
    if (call.sha256() != sha256 || !is_key(call.request_hash())) return wrong("a recorded call");
  }
  for (const pb::CaseEvent& event : records.case_log().events()) {
    if (!check_event(event)) return wrong("its case record");
  }
  return {};
}

Result<pb::Merged> merge(store::Store& store, const pb::Records& page) {
  pb::Merged merged;
  store::Batch batch(store);
  for (const pb::Allowance& allowance : page.allowances()) {
    merged.set_allowances(merged.allowances() + TRIPOD_TRY(merge_allowance(batch, allowance)));
  }
  std::set<std::string_view> seen;
  for (const pb::SampleRecords& records : page.samples()) {
    TRIPOD_TRY(check_records(records));
    if (!seen.insert(records.sha256()).second) return fail("{} comes twice", records.sha256());
    TRIPOD_TRY(Merger(batch, records, merged).run());
  }
  // An empty batch would not be synced, and earlier pages with it.
  batch.put(store::kCensus, "", TRIPOD_TRY(batch.get(store::kCensus, "")));
  TRIPOD_TRY(batch.commit(page.next().empty() ? store::Sync::kPower : store::Sync::kProcess));
  return merged;
}

}  // namespace tripod::records
