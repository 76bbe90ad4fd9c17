#include "jobs/allowances.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/text.h"
#include "store/reports.h"
#include "store/timestamp.h"
#include "verdict/allowance.h"

namespace tripod::jobs {
namespace {

namespace chrono = std::chrono;
using chrono::sys_seconds;

constexpr chrono::days kLongest(3653);

Result<std::string> parse_expiry(const std::string& text, sys_seconds now) {
  std::uint32_t days = 0;
  const auto number = std::from_chars(text.data(), text.data() + text.size(), days);
  if (number.ec == std::errc() && std::string_view(number.ptr) == "d") {
    return store::timestamp(now + std::min(chrono::days(days), kLongest + chrono::days(1)));
  }
  if (const auto period = store::parse_period(text, now)) return period->first;
  return fail(
      "the expiry '{}' is not a number of days such as 90d, a date such as 2030-06-30, or a "
      "time such as 2030-06-30T12:00:00Z",
      shorten(text, 80));
}

}  // namespace

Result<pb::Allowance> add_allowance(store::Store& store, const pb::Allowance& wanted, Time now) {
  const sys_seconds start = chrono::floor<chrono::seconds>(now);
  const std::string end = TRIPOD_TRY(parse_expiry(wanted.expires(), start));
  if (end <= store::timestamp(start) || end > store::timestamp(start + kLongest)) {
    return fail("the expiry '{}' must lie ahead, by at most ten years", wanted.expires());
  }
  const pb::Listing listing = TRIPOD_TRY(store.get(store::kListings, wanted.sample()));
  if (listing.revision() == 0) return fail("it has no report");
  const pb::Report report =
      TRIPOD_TRY(store.get(store::kReports, store::numbered(wanted.sample(), listing.revision())));
  pb::Allowance allowance = TRIPOD_TRY(verdict::ground_allowance(wanted, report));
  allowance.set_added(store::timestamp(start));
  allowance.set_expires(end);
  allowance.clear_expired();
  store::Batch batch(store);
  batch.put(store::kAllowances, allowance.id(), allowance);
  TRIPOD_TRY(batch.commit(store::Sync::kPower));
  return allowance;
}

Result<pb::Allowance> remove_allowance(store::Store& store, const std::string& id) {
  pb::Allowance allowance = TRIPOD_TRY(store.get(store::kAllowances, id));
  if (allowance.id().empty())
    return fail("there is no such allowance; 'tripod allow list' shows their ids");
  store::Batch batch(store);
  batch.erase(store::kAllowances, id);
  TRIPOD_TRY(batch.commit(store::Sync::kPower));
  return allowance;
}

Result<Allowances> Allowances::load(const store::Store& store, Time now) {
  Allowances allowances;
  const std::string time = store::timestamp(now);
  for (auto& [id, allowance] : TRIPOD_TRY(store.scan(store::kAllowances, {}))) {
    allowance.set_expired(allowance.expires() <= time);
    allowances.by_package_[allowance.package()].push_back(allowance);
  }
  return allowances;
}

std::vector<pb::Allowance> Allowances::all() const {
  std::vector<pb::Allowance> all;
  for (const auto& some : std::views::values(by_package_))
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

store::TermRanges Allowances::packages() const {
  store::TermRanges ranges;
  for (const auto& [package, some] : by_package_) {
    if (!std::ranges::all_of(some, &pb::Allowance::expired))
      ranges.push_back(store::only(store::package_term(package)));
  }
  return ranges;
}

void Allowances::present(pb::Report& report) const {
  const auto found = by_package_.find(report.app().package());
  if (found != by_package_.end()) verdict::silence(report, found->second);
  report.clear_basis();
}

Result<> Allowances::present(const store::Store& store, pb::Listing& listing) const {
  if (!name(listing.app().package())) return {};
  pb::Report report =
      TRIPOD_TRY(store::read_report(store, listing.sample().sha256(), listing.revision()));
  present(report);
  *listing.mutable_verdict() = report.verdict();
  return {};
}

}  // namespace tripod::jobs
