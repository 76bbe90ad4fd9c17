// The index: for each term, the samples that have it. It is written in the same batch as what it
// indexes. Samples go by a number, which keeps it small and puts the latest to arrive first.
#pragma once

#include "proto/store.pb.h"
#include "store/store.h"
#include "store/terms.h"

namespace tripod::store {

// By the sample's hash.
inline constexpr Table<pb::History> kHistories{'0'};
inline constexpr Table<pb::IndexedTerms> kIndexedTerms{'1'};
// By posting_key().
inline constexpr Table<pb::Posting> kPostings{'2'};
// By number_key().
inline constexpr Table<pb::NumberedSample> kNumbers{'3'};
// One record, under the empty key.
inline constexpr Table<pb::Census> kCensus{'7'};

// The greatest number sorts first.
std::string number_key(std::uint32_t number);
std::string posting_key(std::string_view term, std::uint32_t number);
std::uint32_t number_in(std::string_view posting_key);

// The sample's History, which is begun if it has none.
Result<pb::History> enrol(Batch& batch, const std::string& sha256);

// Replaces the terms of the sample's report. With none, it has no report.
Result<> index_report(Batch& batch, const std::string& sha256, const Terms& terms);

// The samples that have any of some terms, from the greatest number down.
class Postings {
 public:
  static Result<Postings> open(const Store& store, const TermRanges& ranges);

  // The greatest number that is at most `limit`, or 0. `limit` may never rise.
  Result<std::uint32_t> at_most(std::uint32_t limit);

 private:
  struct List {
    std::string term;
    std::vector<std::uint32_t> ahead;  // Read and not yet passed; the next is at the back.
    std::size_t to_read = 4;           // Doubles, so that a long list takes few seeks.
    bool ended = false;
  };

  explicit Postings(const Store& store) : store_(&store) {}
  Result<> read(List& list, std::uint32_t limit) const;

  const Store* store_;
  std::vector<List> lists_;  // A heap by their next numbers.
};

}  // namespace tripod::store
