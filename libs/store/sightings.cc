#include "store/sightings.h"

#include <algorithm>

#include "base/hash.h"
#include "proto/batch.pb.h"
#include "store/disk.h"
#include "store/index.h"

namespace tripod::store {
namespace {

constexpr int kLatestKept = 3;

void widen(std::string& first, std::string& last, const std::string& time) {
  if (first.empty() || time < first) first = time;
  if (time > last) last = time;
}

Result<> join_batch(Batch& batch, const std::string& sha256, const pb::Sighting& sighting) {
  const std::string key = batch_term(sighting.batch());
  pb::BatchSummary summary = TRIPOD_TRY(batch.get(kBatches, key));
  const pb::Sighting first = TRIPOD_TRY(batch.get(kBatchFiles, key + '/' + sha256));
  if (first.batch().empty()) summary.set_files(summary.files() + 1);
  if (first.batch().empty() || sighting.time() < first.time()) {
    batch.put(kBatchFiles, key + '/' + sha256, sighting);
  }
  summary.set_name(sighting.batch());
  widen(*summary.mutable_started(), *summary.mutable_latest(), sighting.time());
  batch.put(kBatches, key, summary);
  return {};
}

Result<> leave_batch(Batch& batch, const std::string& sha256, const std::string& name) {
  const std::string key = batch_term(name);
  if (TRIPOD_TRY(batch.get(kBatchFiles, key + '/' + sha256)).batch().empty()) return {};
  batch.erase(kBatchFiles, key + '/' + sha256);
  pb::BatchSummary summary = TRIPOD_TRY(batch.get(kBatches, key));
  summary.set_files(summary.files() - 1);
  summary.set_pruned(summary.pruned() + 1);
  summary.files() == 0 ? batch.erase(kBatches, key) : batch.put(kBatches, key, summary);
  return {};
}

Result<> index_sighting(Batch& batch, const std::string& sha256, const pb::Sighting& sighting) {
  pb::History history = TRIPOD_TRY(enrol(batch, sha256));
  widen(*history.mutable_first_seen(), *history.mutable_last_seen(), sighting.time());
  history.set_times_seen(history.times_seen() + 1);
  auto& latest = *history.mutable_latest();
  *latest.Add() = sighting;
  std::sort(latest.begin(), latest.end(), [](const pb::Sighting& a, const pb::Sighting& b) {
    return std::tie(a.time(), a.name()) < std::tie(b.time(), b.name());
  });
  if (latest.size() > kLatestKept) latest.DeleteSubrange(0, 1);
  batch.put(kHistories, sha256, history);
  for (const std::string& term : sighting_terms(sighting)) {
    batch.put(kPostings, posting_key(term, history.number()), {});
  }
  return sighting.batch().empty() ? Result<>() : join_batch(batch, sha256, sighting);
}

}  // namespace

Result<bool> add_sighting(Batch& batch, const std::string& sha256, const pb::Sighting& sighting) {
  pb::Sighting timeless = sighting;
  timeless.clear_time();
  const std::string digest = tripod::sha256(as_bytes(timeless.SerializeAsString())).substr(0, 16);
  const std::string key = fmt::format("{}/{}/{}", sha256, sighting.time(), digest);
  if (TRIPOD_TRY(batch.get(kSightings, key)).ByteSizeLong() != 0) return false;
  batch.put(kSightings, key, sighting);
  TRIPOD_TRY(index_sighting(batch, sha256, sighting));
  TRIPOD_TRY(mark_disk(batch));
  return true;
}

Result<> note_end(Batch& batch, const pb::Sighting& arrival, const std::string& time) {
  if (arrival.batch().empty()) return {};
  const std::string key = batch_term(arrival.batch());
  pb::BatchSummary summary = TRIPOD_TRY(batch.get(kBatches, key));
  if (summary.files() == 0 || time <= summary.last_end()) return {};
  summary.set_last_end(time);
  batch.put(kBatches, key, summary);
  return {};
}

Result<> forget_sightings(Batch& batch, const std::string& sha256) {
  const std::uint32_t number = TRIPOD_TRY(batch.get(kHistories, sha256)).number();
  for (const auto& [key, sighting] : TRIPOD_TRY(batch.store().scan(kSightings, {sha256 + '/'}))) {
    batch.erase(kSightings, key);
    for (const std::string& term : sighting_terms(sighting)) {
      batch.erase(kPostings, posting_key(term, number));
    }
    if (!sighting.batch().empty()) TRIPOD_TRY(leave_batch(batch, sha256, sighting.batch()));
  }
  batch.erase(kNumbers, number_key(number));
  batch.erase(kHistories, sha256);
  return {};
}

}  // namespace tripod::store
