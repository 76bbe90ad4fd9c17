#include "records/search.h"

#include <algorithm>

#include "jobs/allowances.h"
#include "records/search_plan.h"
#include "store/index.h"
#include "store/reports.h"

namespace tripod::records {
namespace {

constexpr std::uint32_t kLongestPage = 1000;
// Candidates for one page, of which nearly all match as a rule.
constexpr std::size_t kMostExamined = 20'000;
constexpr std::size_t kMostSightings = 1000;

// The greatest number up to `limit` that is in all of `lists`, or 0.
Result<std::uint32_t> in_all(std::vector<store::Postings>& lists, std::uint32_t limit) {
  for (std::size_t at = 0; at < lists.size() && limit != 0;) {
    const std::uint32_t next = TRIPOD_TRY(lists[at].at_most(limit));
    // The earlier lists are the shorter, so they get to leap first.
    at = next == limit || at == 0 ? at + 1 : 0;
    limit = next;
  }
  return limit;
}

class Search {
 public:
  Search(const store::Store& store, const pb::Search& request, SearchPlan plan,
         jobs::Allowances allowances)
      : store_(store),
        request_(request),
        plan_(std::move(plan)),
        allowances_(std::move(allowances)) {}

  Result<pb::SearchPage> run() const {
    std::vector<store::Postings> lists = TRIPOD_TRY(open_lists());
    const int wanted =
        request_.limit() == 0 ? kLongestPage : std::min(request_.limit(), kLongestPage);
    pb::SearchPage page;
    std::string last;
    std::uint32_t number = TRIPOD_TRY(start());
    for (std::size_t examined = 0; (number = TRIPOD_TRY(in_all(lists, number - 1))) != 0;) {
      const std::string sha256 =
          TRIPOD_TRY(store_.get(store::kNumbers, store::number_key(number))).sha256();
      std::optional<pb::Listing> listing = TRIPOD_TRY(examine(sha256));
      if ((listing && page.listings_size() == wanted) || ++examined > kMostExamined) {
        page.set_next(last);
        break;
      }
      if (listing) *page.add_listings() = *std::move(listing);
      if (!sha256.empty()) last = sha256;
    }
    return page;
  }

 private:
  Result<std::uint32_t> start() const {
    if (request_.after().empty()) return UINT32_MAX;
    const std::uint32_t number =
        TRIPOD_TRY(store_.get(store::kHistories, request_.after())).number();
    if (number == 0)
      return fail("the sample that ended the last page is not in the store; search again");
    return number;
  }

  Result<std::vector<store::Postings>> open_lists() const {
    std::vector<store::Postings> lists;
    for (const Filter& filter : plan_.filters) {
      store::TermRanges ranges = filter.ranges;
      // An allowance may have given any sample of its package the label that is wanted.
      if (filter.kind == Filter::Kind::kLabel)
        std::ranges::move(allowances_.packages(), std::back_inserter(ranges));
      lists.push_back(TRIPOD_TRY(store::Postings::open(store_, ranges)));
    }
    return lists;
  }

  // Nothing if the index was too generous, or the sample has just been pruned.
  Result<std::optional<pb::Listing>> examine(const std::string& sha256) const {
    const pb::History history = TRIPOD_TRY(store_.get(store::kHistories, sha256));
    if (!TRIPOD_TRY(was_seen_in_period(sha256, history))) return std::nullopt;
    pb::Listing listing = TRIPOD_TRY(store_.get(store::kListings, sha256));
    if (listing.revision() == 0 || !TRIPOD_TRY(passes_as_shown(listing))) return std::nullopt;
    listing.set_first_seen(history.first_seen());
    listing.set_last_seen(history.last_seen());
    listing.set_times_seen(history.times_seen());
    if (request_.all_sightings()) {
      const store::Range latest{.prefix = sha256 + '/', .limit = kMostSightings, .backwards = true};
      for (auto& row : TRIPOD_TRY(store_.scan(store::kSightings, latest))) {
        *listing.add_sightings() = std::move(row.record);
      }
    } else {
      *listing.mutable_sightings() = history.latest();
    }
    TRIPOD_TRY(name_children(listing));
    return listing;
  }

  Result<bool> was_seen_in_period(const std::string& sha256, const pb::History& history) const {
    if (!plan_.period) return true;
    const auto& [first, last] = *plan_.period;
    if (history.last_seen() < first || history.first_seen() > last) return false;
    if (history.last_seen() <= last || history.first_seen() >= first) return true;
    const store::Range between{
        .after = sha256 + '/' + first, .limit = 1, .before = sha256 + '/' + last + '~'};
    return !TRIPOD_TRY(store_.keys(store::kSightings, between)).empty();
  }

  Result<bool> passes_as_shown(pb::Listing& listing) const {
    const bool allowed = allowances_.name(listing.app().package());
    store::Terms terms = {store::label_term(listing.verdict().label())};
    if (allowed) {
      pb::Report report =
          TRIPOD_TRY(store::read_report(store_, listing.sample().sha256(), listing.revision()));
      allowances_.present(report);
      *listing.mutable_verdict() = report.verdict();
      terms = store::report_terms(report);
    }
    return std::ranges::all_of(plan_.filters, [&](const Filter& filter) {
      const bool in_doubt = filter.kind == Filter::Kind::kLabel ||
                            (allowed && filter.kind == Filter::Kind::kTechnique);
      return !in_doubt || filter.passes(terms);
    });
  }

  // Says which children a hash or a package has found, if it was not the sample's own.
  Result<> name_children(pb::Listing& listing) const {
    if (request_.hashes().empty() && request_.packages().empty() && request_.words().empty())
      return {};
    const auto is_named = [&](const pb::Sample& sample, const std::string& package) {
      const store::Terms terms = store::identity_terms(sample, package);
      return std::ranges::any_of(plan_.filters,
                                 [&](const Filter& filter) { return filter.passes(terms); });
    };
    if (is_named(listing.sample(), listing.app().package())) return {};
    const pb::Report report = TRIPOD_TRY(store_.get(
        store::kReports, store::numbered(listing.sample().sha256(), listing.revision())));
    for (const pb::Child& child : report.children()) {
      if (is_named(child.sample(), child.package())) listing.add_matched(child.origin());
    }
    return {};
  }

  const store::Store& store_;
  const pb::Search& request_;
  const SearchPlan plan_;
  const jobs::Allowances allowances_;
};

}  // namespace

Result<pb::SearchPage> search(const store::Store& store, const pb::Search& request) {
  SearchPlan plan = TRIPOD_TRY(plan_search(request));
  jobs::Allowances allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  return Search(store, request, std::move(plan), std::move(allowances)).run();
}

}  // namespace tripod::records
