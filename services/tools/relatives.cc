#include "tools/relatives.h"

#include "render/words.h"
#include "tools/differences.h"
#include "tools/fingerprint_index.h"
#include "verdict/kinship.h"

namespace tripod::tools {

Result<std::vector<pb::Relative>> find_relatives(client::Session& session, const pb::Report& sample,
                                                 const RelativesWanted& wanted) {
  const std::string& hash = sample.sample().sha256();
  if (sample.fingerprint().size() != verdict::kFingerprintBytes) {
    return fail("{} has too little DEX code of its own to be compared", render::short_hash(hash));
  }
  const FingerprintIndex index = TRIPOD_TRY(FingerprintIndex::open(session));
  // Some rows are of samples that have gone, so it may take more than one search.
  for (std::size_t count = (2 * wanted.limit) + 16;; count *= 4) {
    std::vector<FingerprintIndex::Match> matches = index.nearest(sample.fingerprint(), count);
    std::erase_if(matches,
                  [&](const auto& m) { return 100 * m.similarity < wanted.least_percent; });
    pb::RowsRequest request;
    for (const auto& match : matches) request.add_rows(match.row);
    const auto stored = TRIPOD_TRY(session.ask<pb::Relatives>(request));
    std::vector<pb::Relative> relatives;
    for (const auto& match : matches) {
      const auto row = stored.by_row().find(match.row);
      if (row == stored.by_row().end() || row->second.sample().sha256() == hash) continue;
      pb::Relative& found = relatives.emplace_back();
      found.set_of(hash);
      found.set_similarity(match.similarity);
      *found.mutable_relative() = row->second;
      if (relatives.size() == wanted.limit) return relatives;
    }
    if (matches.size() < count) return relatives;
  }
}

pb::Relative compare(const pb::Report& sample, const pb::Report& other) {
  pb::Relative found;
  found.set_of(sample.sample().sha256());
  pb::Listing& listing = *found.mutable_relative();
  *listing.mutable_sample() = other.sample();
  *listing.mutable_verdict() = other.verdict();
  listing.mutable_app()->set_package(other.app().package());
  listing.mutable_app()->set_label(other.app().label());
  if (!other.sightings().empty()) listing.set_name(other.sightings().rbegin()->name());
  if (!sample.fingerprint().empty() && !other.fingerprint().empty()) {
    found.set_similarity(verdict::similarity(sample.fingerprint(), other.fingerprint()));
  }
  add_differences(sample, other, found);
  return found;
}

}  // namespace tripod::tools
