#include "records/search_plan.h"

#include <algorithm>

#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"

namespace tripod::records {
namespace {

using store::Hash;
using store::only;
using store::TermRanges;
using Parsed = Result<TermRanges>;

constexpr std::size_t kFewestDigits = 4;
constexpr std::size_t kMd5Digits = 32;
constexpr std::size_t kSha1Digits = 40;
constexpr std::size_t kSha256Digits = 64;
constexpr std::size_t kQuotedBytes = 80;

Parsed parse_label(std::string_view typed) {
  const std::string word = lower_case(typed);
  const auto term = [](int label) { return only(store::label_term(label)); };
  if (word == "alert" || word == "alerts") {
    return TermRanges{term(pb::Verdict::suspicious), term(pb::Verdict::malicious)};
  }
  pb::Verdict::Label label = pb::Verdict::no_label;
  pb::Verdict::Label_Parse(word, &label);
  if (label != pb::Verdict::no_label) return TermRanges{term(label)};
  return fail(
      "'{}' is not a label: benign, unknown, suspicious, malicious, or alert for the last two",
      shorten(typed, kQuotedBytes));
}

Parsed parse_technique(std::string_view typed) {
  std::string id = lower_case(typed);
  // As the addresses of ATT&CK's pages have it.
  std::ranges::replace(id, '/', '.');
  std::string shape = id;
  std::ranges::replace_if(shape, [](char c) { return c >= '0' && c <= '9'; }, '0');
  if (shape == "t0000" || shape == "t0000.000") return TermRanges{only(store::technique_term(id))};
  return fail("'{}' is not an ATT&CK technique such as T1636 or T1636.004",
              shorten(typed, kQuotedBytes));
}

// keytool writes a colon between bytes, and certutil a space.
std::string digits_of(std::string_view typed) {
  std::string digits = lower_case(typed);
  std::erase_if(digits, [](char c) { return c == ':' || c == ' '; });
  const bool fits = digits.size() >= kFewestDigits && digits.size() <= kSha256Digits;
  return fits && store::is_hex(digits) ? digits : "";
}

Parsed parse_hash(std::string_view typed) {
  const std::string digits = digits_of(typed);
  if (digits.empty()) {
    return fail(
        "'{}' is not an MD5, a SHA-1, a SHA-256, or the first {} or more digits of a SHA-256",
        shorten(typed, kQuotedBytes), kFewestDigits);
  }
  TermRanges ranges = {store::hashes_starting(Hash::kSha256, digits)};
  if (digits.size() == kMd5Digits || digits.size() == kSha1Digits) {
    ranges.push_back(store::hashes_starting(Hash::kOther, digits));
  }
  return ranges;
}

Parsed parse_signer(std::string_view typed) {
  const std::string digits = digits_of(typed);
  if (!digits.empty()) return TermRanges{store::hashes_starting(Hash::kSigner, digits)};
  return fail("'{}' is not the SHA-256 or SHA-1 of a certificate, or its first {} or more digits",
              shorten(typed, kQuotedBytes), kFewestDigits);
}

Parsed parse_package(std::string_view typed) {
  const std::size_t star = typed.find('*');
  if (star != std::string_view::npos && (star + 1 != typed.size() || !typed.ends_with(".*"))) {
    return fail("in the package '{}', a star may only be the whole last part, as in com.bank.*",
                shorten(typed, kQuotedBytes));
  }
  return TermRanges{only(store::package_term(typed))};
}

Parsed parse_indicator(std::string_view typed) {
  return TermRanges{TRIPOD_TRY(store::indicator_range(typed))};
}

Parsed parse_tag(std::string_view typed) { return TermRanges{only(store::tag_term(typed))}; }
Parsed parse_batch(std::string_view typed) { return TermRanges{only(store::batch_term(typed))}; }

void append(TermRanges& ranges, const TermRanges& more) {
  ranges.insert(ranges.end(), more.begin(), more.end());
}

Result<> add_words(const pb::Search& search, std::vector<Filter>& filters) {
  Filter whole_hashes;
  for (const std::string& typed : search.words()) {
    const std::string_view word = trim(typed);
    if (word.empty()) continue;
    if (Parsed label = parse_label(word)) {
      filters.push_back({*std::move(label), Filter::Kind::kLabel});
    } else if (Parsed technique = parse_technique(word)) {
      filters.push_back({*std::move(technique), Filter::Kind::kTechnique});
    } else {
      const bool whole = digits_of(word).size() >= kMd5Digits;
      Filter& filter = whole ? whole_hashes : filters.emplace_back();
      append(filter.ranges, TRIPOD_TRY(parse_indicator(word)));
      for (const auto parse : {parse_hash, parse_package, parse_tag, parse_batch}) {
        append(filter.ranges, parse(word).value_or(TermRanges()));
      }
      if (whole) append(filter.ranges, TRIPOD_TRY(parse_signer(word)));
    }
  }
  if (!whole_hashes.ranges.empty()) filters.push_back(std::move(whole_hashes));
  return {};
}

Result<store::Period> period_of(const pb::Search& search) {
  store::Period period{"0000-01-01T00:00:00.000000Z", "9999-12-31T23:59:59.999999Z"};
  if (!search.since().empty()) period.first = TRIPOD_TRY(store::parse_period(search.since())).first;
  if (!search.until().empty()) period.last = TRIPOD_TRY(store::parse_period(search.until())).last;
  if (period.first <= period.last) return period;
  return fail("the search starts at {}, which is after its end at {}", period.first, period.last);
}

}  // namespace

bool Filter::passes(const store::Terms& terms) const {
  return std::ranges::any_of(ranges, [&](const store::TermRange& range) {
    const auto first = terms.lower_bound(range.from);
    return first != terms.end() && range.holds(*first);
  });
}

Result<SearchPlan> plan_search(const pb::Search& search) {
  struct Field {
    const google::protobuf::RepeatedPtrField<std::string>& values;
    Parsed (*parse)(std::string_view);
    Filter::Kind kind = Filter::Kind::kExact;
  };
  SearchPlan plan;
  for (const Field& field :
       {Field{search.hashes(), parse_hash}, Field{search.signers(), parse_signer},
        Field{search.packages(), parse_package}, Field{search.indicators(), parse_indicator},
        Field{search.tags(), parse_tag}, Field{search.batches(), parse_batch},
        Field{search.techniques(), parse_technique, Filter::Kind::kTechnique},
        Field{search.labels(), parse_label, Filter::Kind::kLabel}}) {
    if (field.values.empty()) continue;
    Filter& filter = plan.filters.emplace_back(Filter{.kind = field.kind});
    for (const std::string& value : field.values)
      append(filter.ranges, TRIPOD_TRY(field.parse(trim(value))));
  }
  TRIPOD_TRY(add_words(search, plan.filters));
  if (search.open_tasks()) plan.filters.push_back({{only(store::kOpenTasksTerm)}});
  if (!search.since().empty() || !search.until().empty()) {
    plan.period = TRIPOD_TRY(period_of(search));
    plan.filters.push_back({store::period_ranges(plan.period->first, plan.period->last)});
  }
  plan.filters.push_back({{only(store::kReportedTerm)}});
  return plan;
}

}  // namespace tripod::records
