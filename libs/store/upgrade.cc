#include "store/upgrade.h"

#include "base/split.h"
#include "store/index.h"
#include "store/reports.h"

namespace tripod::store {

Result<> upgrade(Store& store) {
  for (std::string after;;) {
    const auto next = TRIPOD_TRY(store.keys(kSightings, {.after = after, .limit = 1}));
    if (next.empty()) break;
    const std::string sha256(split_once(next[0], "/").first);
    after = sha256 + '~';
    if (TRIPOD_TRY(store.get(kHistories, sha256)).number() != 0) continue;
    Batch batch(store);
    for (const auto& row : TRIPOD_TRY(store.scan(kSightings, {sha256 + '/'}))) {
      TRIPOD_TRY(index_sighting(batch, sha256, row.record));
    }
    const pb::Report report = TRIPOD_TRY(read_report(store, sha256, 0));
    if (report.revision() != 0) TRIPOD_TRY(index_report(batch, sha256, report_terms(report)));
    TRIPOD_TRY(batch.commit(Sync::kProcess));
  }
  // All of that must be durable before the format says so.
  Batch last(store);
  last.put(kCensus, "", TRIPOD_TRY(store.get(kCensus, "")));
  return last.commit(Sync::kPower);
}

}  // namespace tripod::store
