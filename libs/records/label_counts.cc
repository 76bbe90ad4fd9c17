#include "records/label_counts.h"

#include "jobs/allowances.h"
#include "store/index.h"

namespace tripod::records {
namespace {

using store::Postings;

Result<pb::Verdict::Label> shown_label(const store::Store& store,
                                       const jobs::Allowances& allowances, std::uint32_t number) {
  const std::string sha256 =
      TRIPOD_TRY(store.get(store::kNumbers, store::number_key(number))).sha256();
  pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, sha256));
  TRIPOD_TRY(allowances.present(store, listing));
  return listing.verdict().label();
}

}  // namespace

void count_label(pb::Verdict::Label label, pb::Digest::Counts& counts) {
  counts.set_analysed(counts.analysed() + 1);
  counts.set_malicious(counts.malicious() + (label == pb::Verdict::malicious));
  counts.set_suspicious(counts.suspicious() + (label == pb::Verdict::suspicious));
  counts.set_unknown(counts.unknown() + (label == pb::Verdict::unknown));
  counts.set_benign(counts.benign() + (label == pb::Verdict::benign));
}

Result<pb::Digest::Counts> count_labels(const store::Store& store, const pb::BatchSummary& batch) {
  const auto allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  const auto having = [&](const std::string& term) {
    return Postings::open(store, {store::only(term)});
  };
  Postings members = TRIPOD_TRY(having(store::batch_term(batch.name())));
  Postings allowed = TRIPOD_TRY(Postings::open(store, allowances.packages()));
  std::vector<std::pair<pb::Verdict::Label, Postings>> labelled;
  for (const auto label : {pb::Verdict::benign, pb::Verdict::unknown, pb::Verdict::suspicious,
                           pb::Verdict::malicious}) {
    labelled.emplace_back(label, TRIPOD_TRY(having(store::label_term(label))));
  }
  pb::Digest::Counts counts;
  for (std::uint32_t at = UINT32_MAX; (at = TRIPOD_TRY(members.at_most(at - 1))) != 0;) {
    for (auto& [label, samples] : labelled) {
      if (TRIPOD_TRY(samples.at_most(at)) != at) continue;
      const bool may_differ = TRIPOD_TRY(allowed.at_most(at)) == at;
      count_label(may_differ ? TRIPOD_TRY(shown_label(store, allowances, at)) : label, counts);
      break;
    }
  }
  return counts;
}

}  // namespace tripod::records
