#include "store/reports.h"

#include "base/hash.h"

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

bool outranks(const pb::Report& current, const pb::Report& newer) {
  const pb::Versions& a = current.versions();
  const pb::Versions& b = newer.versions();
  return current.analysis() == pb::Report::model_reviewed &&
         newer.analysis() != pb::Report::model_reviewed && a.extractor() == b.extractor() &&
         a.rules() == b.rules() && a.summarizer() == b.summarizer();
}

void describe(const pb::Report& report, const std::string& name, pb::Listing& listing) {
  *listing.mutable_sample() = report.sample();
  listing.mutable_app()->set_package(report.app().package());
  listing.mutable_app()->set_label(report.app().label());
  listing.mutable_app()->set_version_name(report.app().version_name());
  *listing.mutable_verdict() = report.verdict();
  listing.set_analysis(report.analysis());
  listing.set_name(name);
  listing.set_time(report.time());
  listing.set_revision(report.revision());
}

}  // namespace

void add_sighting(Batch& batch, const std::string& sha256, const pb::Sighting& sighting) {
  pb::Sighting timeless = sighting;
  timeless.clear_time();
  const std::string digest = tripod::sha256(as_bytes(timeless.SerializeAsString())).substr(0, 16);
  batch.put(kSightings, fmt::format("{}/{}/{}", sha256, sighting.time(), digest), sighting);
}

Result<std::uint32_t> add_report(Batch& batch, pb::Report report, std::uint32_t replaces,
                                 const std::string& name) {
  const std::string sha256 = report.sample().sha256();
  pb::Listing listing = TRIPOD_TRY(batch.get(kListings, sha256));
  const pb::Report replaced = TRIPOD_TRY(batch.get(kReports, numbered(sha256, replaces)));
  const pb::Report current = TRIPOD_TRY(batch.get(kReports, numbered(sha256, listing.revision())));
  if (replaces != 0 && substance(replaced) == substance(report)) {
    report.set_revision(replaces);
  } else {
    listing.set_revisions(listing.revisions() + 1);
    report.set_revision(listing.revisions());
  }
  if (!outranks(current, report)) describe(report, name, listing);
  batch.put(kListings, sha256, listing);
  batch.put(kReports, numbered(sha256, report.revision()), report);
  return report.revision();
}

Result<pb::Report> read_report(const Store& store, const std::string& sha256,
                               std::uint32_t revision) {
  if (revision == 0) revision = TRIPOD_TRY(store.get(kListings, sha256)).revision();
  pb::Report report = TRIPOD_TRY(store.get(kReports, numbered(sha256, revision)));
  if (report.revision() == 0) return report;
  const Range latest{.prefix = sha256 + "/", .limit = kSightingsShown, .backwards = true};
  for (auto& row : TRIPOD_TRY(store.scan(kSightings, latest))) {
    *report.add_sightings() = std::move(row.record);
  }
  return report;
}

}  // namespace tripod::store
