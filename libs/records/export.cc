#include "records/export.h"

#include <charconv>

#include "jobs/transcripts.h"
#include "records/batches.h"
#include "store/cases.h"
#include "store/index.h"
#include "store/sightings.h"
#include "store/walk.h"

namespace tripod::records {
namespace {

// Few enough that the daemon's loop is held for milliseconds, here and where they are merged.
constexpr std::size_t kPageSamples = 32;
constexpr std::size_t kPageBytes = 1 << 20;

template <class Record>
Result<> read_all(const store::Store& store, store::Table<Record> table, const std::string& prefix,
                  google::protobuf::RepeatedPtrField<Record>& list) {
  for (auto& row : TRIPOD_TRY(store.scan(table, {prefix}))) *list.Add() = std::move(row.record);
  return {};
}

// A feed's other members are samples of their own, and their sightings name it.
Result<> read_unreadable(const store::Store& store, const pb::Job& feed,
                         pb::SampleRecords& records) {
  const std::string prefix = feed.id() + '/';
  return store::walk(store, store::kMembers, prefix, [&](const auto& row) {
    if (row.record.member().error().empty()) return Result<>();
    std::uint64_t place = 0;
    std::from_chars(row.key.data() + prefix.size(), row.key.data() + row.key.size(), place);
    pb::SampleRecords::UnreadableMember& added = *records.add_unreadable();
    added.set_job(feed.id());
    added.set_place(place);
    *added.mutable_member() = row.record.member();
    return Result<>();
  });
}

Result<std::vector<std::string>> next_hashes(const store::Store& store,
                                             const pb::ExportRequest& request) {
  if (request.batch().empty()) {
    return store.keys(store::kHistories, {.after = request.after(), .limit = kPageSamples + 1});
  }
  const std::string prefix = batch_prefix(TRIPOD_TRY(find_batch(store, request.batch())));
  auto keys = TRIPOD_TRY(
      store.keys(store::kBatchFiles, {prefix, prefix + request.after(), kPageSamples + 1}));
  for (std::string& key : keys) key.erase(0, prefix.size());
  return keys;
}

}  // namespace

Result<pb::SampleRecords> read_records(const store::Store& store, const std::string& sha256) {
  pb::SampleRecords records;
  records.set_sha256(sha256);
  const pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, sha256));
  records.set_current(listing.revision());
  records.set_name(listing.name());
  TRIPOD_TRY(read_all(store, store::kSightings, sha256 + '/', *records.mutable_sightings()));
  TRIPOD_TRY(read_all(store, store::kReports, sha256 + '/', *records.mutable_reports()));
  TRIPOD_TRY(read_all(store, store::kJobs, sha256, *records.mutable_jobs()));
  *records.mutable_case_log() = TRIPOD_TRY(store.get(store::kCases, sha256));
  *records.mutable_stages() = TRIPOD_TRY(store.get(store::kStages, sha256));
  *records.mutable_bundle() = TRIPOD_TRY(store.get(store::kBundles, sha256));
  *records.mutable_ranking() = TRIPOD_TRY(store.get(store::kRankings, sha256));
  for (const pb::Job& job : records.jobs()) {
    if (job.feed().unreadable() != 0) TRIPOD_TRY(read_unreadable(store, job, records));
  }
  return records;
}

Result<pb::Records> export_page(const store::Store& store, const pb::ExportRequest& request) {
  pb::Records page;
  if (request.after().empty())
    TRIPOD_TRY(read_all(store, store::kAllowances, "", *page.mutable_allowances()));
  std::size_t bytes = 0;
  for (const std::string& sha256 : TRIPOD_TRY(next_hashes(store, request))) {
    if (page.samples_size() == kPageSamples || bytes >= kPageBytes) {
      page.set_next(page.samples().rbegin()->sha256());
      break;
    }
    pb::SampleRecords& records = *page.add_samples() = TRIPOD_TRY(read_records(store, sha256));
    TRIPOD_TRY(read_all(store, jobs::kCalls, sha256 + '/', *records.mutable_calls()));
    bytes += records.ByteSizeLong();
  }
  return page;
}

}  // namespace tripod::records
