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

bool say_the_same(const pb::Report& stored, const pb::Report& newer) {
  return stored.revision() != 0 && substance(stored) == substance(newer);
}

bool same_model_run(const pb::Report& a, const pb::Report& b) {
  return a.versions().model() == b.versions().model() &&
         a.usage().SerializeAsString() == b.usage().SerializeAsString();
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

void number_anew(pb::Listing& listing, pb::Report& report) {
  listing.set_revisions(listing.revisions() + 1);
  report.set_revision(listing.revisions());
}

void put_both(Batch& batch, const pb::Listing& listing, const pb::Report& report) {
  batch.put(kListings, report.sample().sha256(), listing);
  batch.put(kReports, numbered(report.sample().sha256(), report.revision()), report);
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
  if (!outranks(current, report)) describe(report, name, listing);
  put_both(batch, listing, report);
  return report.revision();
}

void revise_report(Batch& batch, pb::Listing listing, pb::Report& report, bool differs) {
  if (differs) number_anew(listing, report);
  describe(report, std::string(listing.name()), listing);
  put_both(batch, listing, report);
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
