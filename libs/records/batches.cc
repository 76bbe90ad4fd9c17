#include "records/batches.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/trim.h"
#include "store/sightings.h"
#include "store/terms.h"
#include "store/walk.h"

namespace tripod::records {
namespace {

constexpr std::size_t kHashDigits = 64;

Result<pb::Batches> all_batches(const store::Store& store) {
  pb::Batches all;
  for (auto& row : TRIPOD_TRY(store.scan(store::kBatches, {})))
    *all.add_batches() = std::move(row.record);
  std::sort(all.mutable_batches()->begin(), all.mutable_batches()->end(),
            [](const pb::BatchSummary& a, const pb::BatchSummary& b) {
              return std::tie(a.latest(), a.name()) > std::tie(b.latest(), b.name());
            });
  return all;
}

Result<std::uint64_t> count_running(const store::Store& store, const pb::BatchSummary& batch) {
  // Read first and at one moment, so that a feed that is still adding members is among them.
  const std::string state = store::state_prefix(pb::Job::running);
  const auto running = TRIPOD_TRY(store.keys(store::kJobsByState, {state}));
  if (running.empty()) return 0;
  const std::string prefix = batch_prefix(batch);
  const auto hash_of = [&](const std::string& key) {
    return std::string_view(key).substr(state.size(), kHashDigits);
  };
  return std::ranges::count_if(
      TRIPOD_TRY(store.keys(store::kBatchFiles, {prefix})), [&](const std::string& key) {
        return std::ranges::binary_search(running, std::string_view(key).substr(prefix.size()), {},
                                          hash_of);
      });
}

}  // namespace

Result<pb::BatchSummary> find_batch(const store::Store& store, std::string_view name) {
  pb::BatchSummary batch = TRIPOD_TRY(store.get(store::kBatches, store::batch_term(trim(name))));
  if (batch.files() != 0) return batch;
  const pb::Batches all = TRIPOD_TRY(all_batches(store));
  return fail(
      "there is no batch '{}'; {}", shorten(name, 200),
      all.batches().empty()
          ? "'tripod submit --batch NAME' starts one"
          : fmt::format("the latest is '{}', and 'tripod batch' lists all", all.batches(0).name()));
}

std::string batch_prefix(const pb::BatchSummary& batch) {
  return store::batch_term(batch.name()) + '/';
}

Result<pb::Batches> list_batches(const store::Store& store, const pb::BatchesRequest& request) {
  pb::Batches batches;
  if (!request.name().empty()) {
    const std::uint64_t running =
        TRIPOD_TRY(count_running(store, TRIPOD_TRY(find_batch(store, request.name()))));
    // Found again, since `files` must hold all that was counted.
    *batches.add_batches() = TRIPOD_TRY(find_batch(store, request.name()));
    batches.mutable_batches(0)->set_running(running);
    return batches;
  }
  std::map<std::string, std::uint64_t> running;
  TRIPOD_TRY(store::walk(store, store::kJobsByState, store::state_prefix(pb::Job::running),
                         [&](const auto& row) {
                           ++running[row.record.batch()];
                           return Result<>();
                         }));
  batches = TRIPOD_TRY(all_batches(store));
  for (pb::BatchSummary& batch : *batches.mutable_batches())
    batch.set_running(running[batch.name()]);
  return batches;
}

}  // namespace tripod::records
