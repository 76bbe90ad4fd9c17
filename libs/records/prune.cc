#include "records/prune.h"

#include <google/protobuf/unknown_field_set.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "jobs/job_rows.h"
#include "jobs/transcripts.h"
#include "records/notes.h"
#include "store/cases.h"
#include "store/index.h"
#include "store/reports.h"
#include "store/samples.h"
#include "store/timestamp.h"
#include "store/unparsed.h"

namespace tripod::records {
namespace {

namespace fs = std::filesystem;
using Request = pb::PruneRequest;
using Clock = std::chrono::system_clock;

// Few enough that the daemon's loop is held for milliseconds.
constexpr std::size_t kExaminedAtOnce = 512;
constexpr int kErasedAtOnce = 16;
constexpr std::size_t kCallBytesAtOnce = 2 << 20;
// The database is rewritten once this fraction of it is waste.
constexpr std::uint64_t kWasteShare = 10;

// Parsing the whole report would be most of what pruning costs.
Result<bool> has_exchanges(const store::Store& store, const std::string& sha256) {
  const std::uint32_t revision = TRIPOD_TRY(store.get(store::kListings, sha256)).revision();
  const store::Unparsed report =
      TRIPOD_TRY(store.get(store::unparsed(store::kReports), store::numbered(sha256, revision)));
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromString(report.bytes)) return fail("the report of {} is damaged", sha256);
  for (int at = 0; at < fields.field_count(); ++at) {
    if (fields.field(at).number() == pb::Report::kExchangesFieldNumber) return true;
  }
  return false;
}

Result<bool> must_keep(const store::Store& store, const std::string& sha256) {
  for (const auto& [id, job] : TRIPOD_TRY(store.scan(store::kJobs, {sha256}))) {
    if (job.state() == pb::Job::running || job.conversation()) return true;
  }
  return TRIPOD_TRY(has_case(store, sha256)) || TRIPOD_TRY(has_exchanges(store, sha256));
}

void add_item(pb::Pruned& pruned, const Request& request, const std::string& sha256,
              std::uint64_t bytes) {
  const bool continues = !pruned.items().empty() && pruned.items().rbegin()->sha256() == sha256;
  pb::Pruned::Item& item = continues ? *pruned.mutable_items()->rbegin() : *pruned.add_items();
  item.set_kind(request.kind());
  item.set_sha256(sha256);
  item.set_bytes(item.bytes() + bytes);
}

Result<> unlist_sample(store::Batch& batch, const std::string& sha256) {
  TRIPOD_TRY(store::index_report(batch, sha256, {}));
  TRIPOD_TRY(store::forget_sightings(batch, sha256));
  for (const std::string& id : TRIPOD_TRY(batch.store().keys(store::kJobs, {sha256}))) {
    TRIPOD_TRY(jobs::erase_job(batch, id));
  }
  return {};
}

// Returns how many bytes that frees, near enough.
Result<std::uint64_t> erase_records(store::Batch& batch, const std::string& sha256) {
  using store::unparsed;
  std::uint64_t bytes = 0;
  // By key where that is known: a look-up skips the tables that lack it, and a scan seeks in all.
  const auto erase = [&](store::Table<store::Unparsed> table, const std::string& key) -> Result<> {
    bytes += TRIPOD_TRY(batch.store().get(table, key)).bytes.size();
    batch.erase(table, key);
    return {};
  };
  const std::uint32_t revisions = TRIPOD_TRY(batch.get(store::kListings, sha256)).revisions();
  for (std::uint32_t revision = 1; revision <= revisions; ++revision)
    TRIPOD_TRY(erase(unparsed(store::kReports), store::numbered(sha256, revision)));
  for (const auto table :
       {unparsed(store::kListings), unparsed(store::kStages), unparsed(store::kBundles),
        unparsed(store::kRankings), unparsed(store::kCases)}) {
    TRIPOD_TRY(erase(table, sha256));
  }
  for (const std::string& key : TRIPOD_TRY(batch.store().keys(store::kMembers, {sha256})))
    TRIPOD_TRY(erase(unparsed(store::kMembers), key));
  return bytes;
}

Result<pb::Pruned> prune_reports(store::Batch& batch, const Request& request) {
  const store::Store& store = batch.store();
  pb::Pruned pruned;
  const store::Range page{.after = request.after(), .limit = kExaminedAtOnce};
  for (const auto& [sha256, history] : TRIPOD_TRY(store.scan(store::kHistories, page))) {
    if (pruned.items_size() == kErasedAtOnce) break;
    pruned.set_next(sha256);
    if (history.last_seen() >= request.before()) continue;
    if (TRIPOD_TRY(must_keep(store, sha256))) {
      pruned.set_kept(pruned.kept() + 1);
      continue;
    }
    if (!request.dry_run()) TRIPOD_TRY(unlist_sample(batch, sha256));
    add_item(pruned, request, sha256, TRIPOD_TRY(erase_records(batch, sha256)));
  }
  return pruned;
}

Result<pb::Pruned> prune_transcripts(store::Batch& batch, const Request& request) {
  pb::Pruned pruned;
  const store::Range page{
      .after = request.after(), .limit = kExaminedAtOnce, .bytes = kCallBytesAtOnce};
  std::string prunable;
  for (const auto& row : TRIPOD_TRY(batch.store().scan(jobs::kCalls, page))) {
    pruned.set_next(row.key);
    const std::string& sha256 = row.record.sha256();
    if (row.record.time() >= request.before()) continue;
    if (sha256 != prunable && TRIPOD_TRY(must_keep(batch.store(), sha256))) {
      pruned.set_kept(pruned.kept() + 1);
      pruned.set_next(sha256 + '~');
      break;
    }
    prunable = sha256;
    add_item(pruned, request, sha256, row.record.ByteSizeLong());
    TRIPOD_TRY(jobs::forget_call(batch, row));
  }
  return pruned;
}

// The file's size, if it last arrived before `time`.
std::optional<std::uint64_t> size_if_older(const fs::path& path, const std::string& time) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const auto arrived =
      Clock::from_time_t(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
  if (store::timestamp(arrived) >= time) return std::nullopt;
  return status.st_size;
}

// A client that finds the bytes stored only renews their time, and goes on to submit them. So the
// file is first put out of its reach, and comes back if that has just happened.
Result<bool> remove_if_older(const fs::path& path, const std::string& time) {
  const fs::path aside = path.parent_path().parent_path() / "incoming" / path.filename();
  std::error_code ignored;
  fs::create_directory(aside.parent_path(), ignored);
  if (rename(path.c_str(), aside.c_str()) != 0) {
    if (errno == ENOENT) return false;
    return fail_errno("cannot remove " + path.native());
  }
  const bool older = size_if_older(aside, time).has_value();
  if ((older ? unlink(aside.c_str()) : rename(aside.c_str(), path.c_str())) != 0) {
    return fail_errno("cannot remove " + path.native());
  }
  return older;
}

Result<> check(const Request& request) {
  if (store::is_timestamp(request.before())) return {};
  return fail("a request to prune names no time");
}

}  // namespace

Result<pb::Pruned> prune_records(store::Store& store, const Request& request) {
  TRIPOD_TRY(check(request));
  store::Batch batch(store);
  pb::Pruned pruned =
      TRIPOD_TRY(request.kind() == Request::reports ? prune_reports(batch, request)
                                                    : prune_transcripts(batch, request));
  if (request.dry_run() || pruned.items().empty()) return pruned;
  pb::Census census = TRIPOD_TRY(batch.get(store::kCensus, ""));
  for (const pb::Pruned::Item& item : pruned.items())
    census.set_pruned_bytes(census.pruned_bytes() + item.bytes());
  batch.put(store::kCensus, "", census);
  TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  return pruned;
}

// A page is one of the 256 folders.
Result<pb::Pruned> prune_files(const store::Store& store, const Request& request) {
  TRIPOD_TRY(check(request));
  unsigned folder = 0;
  std::from_chars(request.after().data(), request.after().data() + request.after().size(), folder);
  pb::Pruned pruned;
  for (const std::string& sha256 : TRIPOD_TRY(store::samples_in_folder(store.data_dir(), folder))) {
    const fs::path path = store::sample_path(store.data_dir(), sha256);
    const std::optional<std::uint64_t> size = size_if_older(path, request.before());
    if (!size) continue;
    if (TRIPOD_TRY(must_keep(store, sha256))) {
      pruned.set_kept(pruned.kept() + 1);
    } else if (request.dry_run() || TRIPOD_TRY(remove_if_older(path, request.before()))) {
      add_item(pruned, request, sha256, *size);
    }
  }
  if (folder + 1 < store::kSampleFolders) pruned.set_next(std::to_string(folder + 1));
  return pruned;
}

Result<bool> is_worth_compacting(const store::Store& store) {
  const std::uint64_t waste = TRIPOD_TRY(store.get(store::kCensus, "")).pruned_bytes();
  std::error_code unknown;
  const std::uint64_t size = store.size();
  return waste > size / kWasteShare && fs::space(store.data_dir(), unknown).available > size;
}

Result<pb::Census> note_compacted(store::Store& store) {
  pb::Census census = TRIPOD_TRY(store.get(store::kCensus, ""));
  census.clear_pruned_bytes();
  store::Batch batch(store);
  batch.put(store::kCensus, "", census);
  TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  return census;
}

}  // namespace tripod::records
