#include "store/reports.h"

#include <algorithm>

#include "store/cases.h"
#include "store/index.h"
#include "store/terms.h"

namespace tripod::store {
namespace {

constexpr std::size_t kSightingsShown = 100;

std::string substance(pb::Report report) {
  report.clear_versions();
  report.clear_usage();
  report.clear_revision();
  report.clear_time();
  return report.SerializeAsString();
}

bool same_model_run(const pb::Report& a, const pb::Report& b) {
  return a.versions().model() == b.versions().model() &&
         a.usage().SerializeAsString() == b.usage().SerializeAsString();
}

void describe(const pb::Report& report, pb::Listing& listing) {
  *listing.mutable_sample() = report.sample();
  listing.mutable_app()->set_package(report.app().package());
  listing.mutable_app()->set_label(report.app().label());
  listing.mutable_app()->set_version_name(report.app().version_name());
  *listing.mutable_verdict() = report.verdict();
  listing.set_analysis(report.analysis());
  listing.set_time(report.time());
  listing.set_revision(report.revision());
  const pb::CaseRecord& record = report.case_record();
  listing.set_by_analyst(record.has_verdict());
  *listing.mutable_tags() = record.tags();
  listing.set_open_tasks(std::ranges::count(record.tasks(), false, &pb::CaseRecord::Task::done));
}

void number_anew(pb::Listing& listing, pb::Report& report) {
  listing.set_revisions(listing.revisions() + 1);
  report.set_revision(listing.revisions());
}

Result<pb::Report> read_revision(const Store& store, const std::string& sha256,
                                 std::uint32_t revision) {
  if (revision == 0) revision = TRIPOD_TRY(store.get(kListings, sha256)).revision();
  pb::Report report = TRIPOD_TRY(store.get(kReports, numbered(sha256, revision)));
  if (report.revision() == 0) return report;
  attach_case(TRIPOD_TRY(store.get(kCases, sha256)), report);
  return report;
}

}  // namespace

bool say_the_same(const pb::Report& stored, const pb::Report& newer) {
  return stored.revision() != 0 && substance(stored) == substance(newer);
}

bool outranks(const pb::Report& current, const pb::Report& newer) {
  const pb::Versions& a = current.versions();
  const pb::Versions& b = newer.versions();
  return current.analysis() == pb::Report::model_reviewed &&
         newer.analysis() != pb::Report::model_reviewed && a.extractor() == b.extractor() &&
         a.rules() == b.rules() && a.summarizer() == b.summarizer();
}

Result<> make_current(Batch& batch, pb::Listing listing, pb::Report report,
                      ReportChange::Cause cause) {
  const std::string& sha256 = report.sample().sha256();
  const pb::Verdict before = listing.verdict();
  attach_case(TRIPOD_TRY(batch.get(kCases, sha256)), report);
  describe(report, listing);
  batch.put(kListings, sha256, listing);
  TRIPOD_TRY(index_report(batch, sha256, report_terms(report)));
  for (const ReportWatcher& watcher : batch.store().report_watchers()) {
    TRIPOD_TRY(watcher(batch, {before, report, listing.name(), cause}));
  }
  return {};
}

Result<std::uint32_t> add_report(Batch& batch, pb::Report report, std::uint32_t replaces,
                                 const std::string& name) {
  const std::string sha256 = report.sample().sha256();
  pb::Listing listing = TRIPOD_TRY(batch.get(kListings, sha256));
  const auto stored = [&](std::uint32_t revision) {
    return batch.get(kReports, numbered(sha256, revision));
  };
  const pb::Report current = TRIPOD_TRY(stored(listing.revision()));
  const bool replaces_current = replaces == listing.revision();
  // Rescoring may have come to this result before the job did.
  if ((replaces_current || same_model_run(current, report)) && say_the_same(current, report)) {
    report.set_revision(current.revision());
  } else if (!replaces_current && say_the_same(TRIPOD_TRY(stored(replaces)), report)) {
    report.set_revision(replaces);
  } else {
    number_anew(listing, report);
  }
  const std::uint32_t revision = report.revision();
  batch.put(kReports, numbered(sha256, revision), report);
  if (outranks(current, report)) {
    batch.put(kListings, sha256, listing);
  } else {
    listing.set_name(name);
    TRIPOD_TRY(
        make_current(batch, std::move(listing), std::move(report), ReportChange::Cause::kAnalysis));
  }
  return revision;
}

Result<> revise_report(Batch& batch, pb::Listing listing, pb::Report& report, bool differs) {
  if (differs) number_anew(listing, report);
  batch.put(kReports, numbered(report.sample().sha256(), report.revision()), report);
  return make_current(batch, std::move(listing), report, ReportChange::Cause::kAnalysis);
}

Result<pb::Report> read_current(const Store& store, const std::string& sha256) {
  return read_revision(store, sha256, 0);
}

Result<pb::Report> read_report(const Store& store, const std::string& sha256,
                               std::uint32_t revision) {
  pb::Report report = TRIPOD_TRY(read_revision(store, sha256, revision));
  if (report.revision() == 0) return report;
  const Range latest{.prefix = sha256 + "/", .limit = kSightingsShown, .backwards = true};
  for (auto& row : TRIPOD_TRY(store.scan(kSightings, latest))) {
    *report.add_sightings() = std::move(row.record);
  }
  return report;
}

}  // namespace tripod::store
