#include "store/timestamp.h"

#include <algorithm>
#include <charconv>
#include <ctime>
#include <optional>

#include "base/lower_case.h"
#include "base/text.h"
#include "base/trim.h"

namespace tripod::store {
namespace {

namespace chrono = std::chrono;
using Time = chrono::system_clock::time_point;

constexpr unsigned kLongestAgeHours = 200 * 365 * 24;
// Those that the clock can hold.
constexpr int kFirstYear = 1700;
constexpr int kLastYear = 2200;

Period period(Time start, chrono::microseconds length) {
  return {timestamp(start), timestamp(start + length - chrono::microseconds(1))};
}

std::optional<chrono::hours> parse_age(std::string_view text) {
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  const std::string_view unit = trim({end, text.end()});
  const std::uint64_t hours = unit == "h" ? 1 : unit == "d" ? 24 : unit == "w" ? 7 * 24 : 0;
  if (error != std::errc() || hours == 0) return std::nullopt;
  return chrono::hours(std::min<std::uint64_t>(count * hours, kLongestAgeHours));
}

// How far ahead of UTC what follows a time puts it. A fraction of a second is passed over.
std::optional<chrono::seconds> parse_zone(std::string_view text) {
  if (text.starts_with('.'))
    text.remove_prefix(std::min(text.find_first_not_of(".0123456789"), text.size()));
  const std::string zone(trim(text));
  if (zone.empty() || zone == "z" || zone == "utc") return chrono::seconds(0);
  std::tm parts{};
  if (strptime(zone.c_str(), "%z", &parts) != zone.c_str() + zone.size()) return std::nullopt;
  return chrono::seconds(parts.tm_gmtoff);
}

std::optional<Period> parse_date(const std::string& text) {
  struct Form {
    const char* pattern;
    int seconds;  // 0: a month.
  };
  for (const auto [pattern, seconds] :
       {Form{"%Y-%m-%dt%H:%M:%S", 1}, Form{"%Y-%m-%d %H:%M:%S", 1}, Form{"%Y-%m-%dt%H:%M", 60},
        Form{"%Y-%m-%d %H:%M", 60}, Form{"%Y-%m-%d", 86400}, Form{"%Y-%m", 0}}) {
    std::tm parts{.tm_mday = 1};
    const char* rest = strptime(text.c_str(), pattern, &parts);
    if (rest == nullptr || (*rest != 0 && (seconds == 0 || seconds > 60))) continue;
    const auto ahead = parse_zone(rest);
    const int year = parts.tm_year + 1900;
    if (!ahead || year < kFirstYear || year > kLastYear) continue;
    const int day = parts.tm_mday;
    const std::time_t start = timegm(&parts);
    // timegm() turns 30 February into a day in March.
    if (parts.tm_mday != day) return std::nullopt;
    ++parts.tm_mon;
    return period(Time::clock::from_time_t(start) - *ahead,
                  chrono::seconds(seconds != 0 ? seconds : timegm(&parts) - start));
  }
  return std::nullopt;
}

}  // namespace

Result<Period> parse_period(std::string_view typed, Time now) {
  const std::string text = lower_case(trim(typed));
  const Time midnight = chrono::floor<chrono::days>(now);
  if (text == "today") return period(midnight, chrono::days(1));
  if (text == "yesterday") return period(midnight - chrono::days(1), chrono::days(1));
  if (const auto age = parse_age(text)) return period(now - *age, chrono::microseconds(1));
  if (auto date = parse_date(text)) return *std::move(date);
  return fail(
      "'{}' is not a date such as 2030-06-30, a time such as 2030-06-30T12:00Z, or an age such as "
      "12h, 7d or 2w",
      shorten(typed, 80));
}

bool is_timestamp(std::string_view text) {
  return std::ranges::equal(
      text, std::string_view("0000-00-00T00:00:00.000000Z"),
      [](char c, char form) { return form == '0' ? c >= '0' && c <= '9' : c == form; });
}

std::string timestamp(std::chrono::system_clock::time_point time) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss clock(chrono::floor<chrono::microseconds>(time - midnight));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

}  // namespace tripod::store
