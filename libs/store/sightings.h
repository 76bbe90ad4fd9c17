// Each arrival of a sample, and the batches that arrivals make up.
#pragma once

#include "store/tables.h"

namespace tripod::pb {
class BatchSummary;
}

namespace tripod::store {

// By batch_term().
inline constexpr Table<pb::BatchSummary> kBatches{'5'};
// By batch_term(), a slash and the sample's hash: its first sighting in that batch.
inline constexpr Table<pb::Sighting> kBatchFiles{'6'};

// Returns whether it is new: adding the same sighting again changes nothing.
Result<bool> add_sighting(Batch& batch, const std::string& sha256, const pb::Sighting& sighting);

// A job that ran for this arrival has ended at `time`.
Result<> note_end(Batch& batch, const pb::Sighting& arrival, const std::string& time);

// Erases every trace of the sample's arrivals, and its number. Its report must have left the index.
Result<> forget_sightings(Batch& batch, const std::string& sha256);

// "daily.zip!/a.apk" for a member of a feed.
inline std::string full_name(const pb::Sighting& sighting) {
  return sighting.feed().empty() ? sighting.name() : sighting.feed() + "!/" + sighting.name();
}

}  // namespace tripod::store
