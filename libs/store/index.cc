#include "store/index.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/split.h"

namespace tripod::store {
namespace {

constexpr std::size_t kMostReadAtOnce = 1024;
// Past this, opening the lists would itself hold up the daemon.
constexpr std::size_t kMaxLists = 5000;

// In the Census, a label's count has the label's number plus one.
void count_label(pb::Census& census, const std::string& term, int change) {
  for (int label = pb::Verdict::benign; label <= pb::Verdict::malicious; ++label) {
    if (term != label_term(label)) continue;
    const auto* field = pb::Census::descriptor()->FindFieldByNumber(label + 1);
    const auto& reflection = *pb::Census::GetReflection();
    reflection.SetUInt64(&census, field, reflection.GetUInt64(census, field) + change);
  }
}

constexpr auto kNext = [](const auto& list) { return list.ahead.back(); };

}  // namespace

std::string number_key(std::uint32_t number) { return fmt::format("{:08x}", ~number); }

std::string posting_key(std::string_view term, std::uint32_t number) {
  return fmt::format("{} {}", term, number_key(number));
}

std::uint32_t number_in(std::string_view posting_key) {
  const std::string_view digits = split_once(posting_key, " ").second;
  std::uint32_t inverted = UINT32_MAX;
  std::from_chars(digits.begin(), digits.end(), inverted, 16);
  return ~inverted;
}

Result<pb::History> enrol(Batch& batch, const std::string& sha256) {
  pb::History history = TRIPOD_TRY(batch.get(kHistories, sha256));
  if (history.number() != 0) return history;
  pb::Census census = TRIPOD_TRY(batch.get(kCensus, ""));
  census.set_last_number(census.last_number() + 1);
  history.set_number(census.last_number());
  pb::NumberedSample sample;
  sample.set_sha256(sha256);
  batch.put(kCensus, "", census);
  batch.put(kNumbers, number_key(history.number()), sample);
  batch.put(kHistories, sha256, history);
  return history;
}

Result<> index_report(Batch& batch, const std::string& sha256, const Terms& terms) {
  pb::IndexedTerms indexed = TRIPOD_TRY(batch.get(kIndexedTerms, sha256));
  if (std::ranges::equal(indexed.terms(), terms)) return {};
  const std::uint32_t number = TRIPOD_TRY(enrol(batch, sha256)).number();
  pb::Census census = TRIPOD_TRY(batch.get(kCensus, ""));
  for (const std::string& term : indexed.terms()) {
    if (terms.contains(term)) continue;
    batch.erase(kPostings, posting_key(term, number));
    if (term.starts_with('l')) count_label(census, term, -1);
  }
  for (const std::string& term : terms) {
    if (std::ranges::binary_search(indexed.terms(), term)) continue;
    batch.put(kPostings, posting_key(term, number), {});
    if (term.starts_with('l')) count_label(census, term, +1);
  }
  batch.put(kCensus, "", census);
  indexed.mutable_terms()->Assign(terms.begin(), terms.end());
  terms.empty() ? batch.erase(kIndexedTerms, sha256) : batch.put(kIndexedTerms, sha256, indexed);
  return {};
}

Result<Postings> Postings::open(const Store& store, const TermRanges& ranges) {
  Postings postings(store);
  for (const TermRange& range : ranges) {
    // From each term that exists, leap to the next.
    for (std::string from = range.from; from < range.to;) {
      const auto first =
          TRIPOD_TRY(store.keys(kPostings, {.after = from, .limit = 1, .before = range.to}));
      if (first.empty()) break;
      if (postings.lists_.size() == kMaxLists) {
        return fail("one filter stands for more than {} values; narrow it", kMaxLists);
      }
      const std::string_view term = split_once(first[0], " ").first;
      postings.lists_.push_back({std::string(term), {number_in(first[0])}});
      from = only(term).to;
    }
  }
  std::ranges::make_heap(postings.lists_, {}, kNext);
  return postings;
}

Result<std::uint32_t> Postings::at_most(std::uint32_t limit) {
  while (!lists_.empty() && kNext(lists_.front()) > limit) {
    std::ranges::pop_heap(lists_, {}, kNext);
    List& list = lists_.back();
    list.ahead.erase(std::ranges::upper_bound(list.ahead, limit), list.ahead.end());
    if (list.ahead.empty() && !list.ended) TRIPOD_TRY(read(list, limit));
    if (list.ahead.empty()) {
      lists_.pop_back();
    } else {
      std::ranges::push_heap(lists_, {}, kNext);
    }
  }
  return lists_.empty() ? 0 : kNext(lists_.front());
}

Result<> Postings::read(List& list, std::uint32_t limit) const {
  const Range range{list.term + ' ', posting_key(list.term, limit + 1), list.to_read};
  const std::vector<std::string> keys = TRIPOD_TRY(store_->keys(kPostings, range));
  for (const std::string& key : std::views::reverse(keys)) list.ahead.push_back(number_in(key));
  list.ended = keys.size() < list.to_read;
  list.to_read = std::min(list.to_read * 2, kMostReadAtOnce);
  return {};
}

}  // namespace tripod::store
