#include "store/terms.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>

#include "base/hash.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "base/trim.h"
#include "proto/report.pb.h"

namespace tripod::store {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::size_t kDigestDigits = 20;
// A name is indexed under this many of its parents, however many dots a sample puts in it.
constexpr int kMaxParents = 8;

// How much of a timestamp names its month, day and hour.
constexpr std::size_t kMonth = 7;
constexpr std::size_t kDay = 10;
constexpr std::size_t kHour = 13;

// An address is indexed under its first so many bytes, so that a block is a short run of terms.
constexpr std::array<std::size_t, 4> kLevels4 = {1, 2, 3, 4};
constexpr std::array<std::size_t, 5> kLevels6 = {2, 4, 6, 8, 16};

// Sorts after a term, and before any longer one that starts with it.
std::string just_after(std::string_view term) { return std::string(term) + '!'; }

std::string digest_term(char kind, std::string_view text) {
  return kind + sha256(as_bytes(text)).substr(0, kDigestDigits);
}

struct Address {
  std::array<std::uint8_t, 16> bytes{};
  std::span<const std::size_t> levels;

  std::size_t size() const { return levels.back(); }
  std::string term(std::size_t level) const {
    return fmt::format("i{}.{}.{}", size(), level, hex(Bytes(bytes).first(level)));
  }
};

std::optional<Address> parse_address(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::string terminated(text);
  Address address;
  if (inet_pton(AF_INET, terminated.c_str(), address.bytes.data()) == 1) {
    address.levels = kLevels4;
  } else if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) {
    address.levels = kLevels6;
  } else {
    return std::nullopt;
  }
  return address;
}

// An indicator without what does not tell it from another: case, scheme, and the ways of writing a
// telephone number.
std::string canonical(std::string_view value) {
  std::string text = lower_case(trim(value));
  if (const std::size_t scheme = text.find("://");
      scheme < text.find_first_of("?#") && scheme < text.find('/')) {
    text.erase(0, scheme + 3);
  }
  if (text.starts_with("tel:") || text.starts_with("sms:")) text.erase(0, 4);
  text.erase(text.find_last_not_of("/.") + 1);
  if (text.find_first_not_of("+0123456789 -()") == npos) {
    std::erase_if(text, [](char c) { return c < '0'; });
  }
  return text;
}

std::string refang(std::string_view typed) {
  std::string text = lower_case(typed);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kFangs = {
      {{"[.]", "."},
       {"(.)", "."},
       {"{.}", "."},
       {"[dot]", "."},
       {"(dot)", "."},
       {"\\.", "."},
       {"[://]", "://"},
       {"[:]", ":"},
       {"[/]", "/"},
       {"[@]", "@"},
       {"[at]", "@"},
       {"(at)", "@"},
       {" .", "."},
       {". ", "."}}};
  for (const auto& [safe, plain] : kFangs) {
    for (std::size_t at = 0; (at = text.find(safe, at)) != npos;)
      text.replace(at, safe.size(), plain);
  }
  return text;
}

std::string exact_term(std::string_view text) {
  const auto address = parse_address(text);
  return address ? address->term(address->size()) : digest_term('n', text);
}

void add_host(std::string_view host, Terms& terms) {
  if (const auto address = parse_address(host)) {
    for (const std::size_t level : address->levels) terms.insert(address->term(level));
    return;
  }
  if (host.ends_with('.')) host.remove_suffix(1);
  terms.insert(exact_term(host));
  std::size_t dot = host.size();
  for (int n = 0; n < kMaxParents && dot > 0 && (dot = host.rfind('.', dot - 1)) != npos; ++n) {
    terms.insert(exact_term(host.substr(dot + 1)));
  }
}

void add_indicator(const pb::Indicator& indicator, Terms& terms) {
  const std::string text = canonical(indicator.value());
  terms.insert(exact_term(text));
  const std::string& type = indicator.type();
  if (type == "domain" || type == "ip") return add_host(text, terms);
  if (type != "url" && type != "endpoint" && type != "webhook") return;
  terms.insert(exact_term(canonical(text.substr(0, text.find_first_of("?#")))));
  std::string_view authority = std::string_view(text).substr(0, text.find_first_of("/?#"));
  authority.remove_prefix(authority.rfind('@') + 1);
  terms.insert(exact_term(authority));
  add_host(authority.substr(
               0, authority.starts_with('[') ? authority.find(']') + 1 : authority.find(':')),
           terms);
}

void add_hash(Hash kind, const std::string& digits, Terms& terms) {
  if (is_hex(digits)) terms.insert(static_cast<char>(kind) + digits);
}

void add_signers(const google::protobuf::RepeatedPtrField<pb::Signer>& signers, Terms& terms) {
  for (const pb::Signer& signer : signers) {
    add_hash(Hash::kSigner, signer.sha256(), terms);
    add_hash(Hash::kSigner, signer.sha1(), terms);
  }
}

}  // namespace

Terms report_terms(const pb::Report& report) {
  Terms terms = identity_terms(report.sample(), report.app().package());
  terms.insert({std::string(kReportedTerm), label_term(report.verdict().label())});
  for (const pb::Technique& technique : report.techniques()) {
    terms.insert(
        {technique_term(technique.id()), technique_term(split_once(technique.id(), ".").first)});
  }
  add_signers(report.signers(), terms);
  for (const pb::Child& child : report.children()) {
    terms.merge(identity_terms(child.sample(), child.package()));
    add_signers(child.signers(), terms);
  }
  for (const pb::Indicator& indicator : report.indicators()) add_indicator(indicator, terms);
  for (const std::string& tag : report.case_record().tags()) terms.insert(tag_term(tag));
  for (const pb::CaseRecord::Task& task : report.case_record().tasks()) {
    if (!task.done()) terms.emplace(kOpenTasksTerm);
  }
  return terms;
}

Terms identity_terms(const pb::Sample& sample, std::string_view package) {
  Terms terms;
  add_hash(Hash::kSha256, sample.sha256(), terms);
  add_hash(Hash::kOther, sample.sha1(), terms);
  add_hash(Hash::kOther, sample.md5(), terms);
  if (!package.empty()) terms.insert(package_term(package));
  std::size_t dot = 0;
  for (int n = 0; n < kMaxParents && (dot = package.find('.', dot + 1)) != npos; ++n) {
    terms.insert(package_term(std::string(package.substr(0, dot)) + ".*"));
  }
  return terms;
}

Terms sighting_terms(const pb::Sighting& sighting) {
  const std::string& time = sighting.time();
  Terms terms = {'M' + time.substr(0, kMonth), 'D' + time.substr(0, kDay),
                 'H' + time.substr(0, kHour)};
  if (!sighting.batch().empty()) terms.insert(batch_term(sighting.batch()));
  return terms;
}

std::string label_term(int label) { return fmt::format("l{}", label); }
std::string technique_term(std::string_view id) { return digest_term('t', lower_case(id)); }
std::string package_term(std::string_view package) { return digest_term('p', lower_case(package)); }
std::string tag_term(std::string_view tag) { return digest_term('g', lower_case(tag)); }
std::string batch_term(std::string_view name) { return digest_term('b', name); }
std::string indicator_term(std::string_view value) { return exact_term(canonical(value)); }

TermRange only(std::string_view term) { return {std::string(term), just_after(term)}; }

TermRange hashes_starting(Hash kind, const std::string& digits) {
  const std::string start = static_cast<char>(kind) + digits;
  return {start, start + '~'};
}

bool is_hex(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdef") == npos;
}

Result<TermRange> indicator_range(std::string_view typed) {
  const std::string plain = refang(typed);
  std::string text = canonical(plain);
  text.erase(0, text.find_first_not_of("*."));
  if (text.empty()) return fail("'{}' is not an indicator", shorten(typed, 80));
  const auto [start, length] = split_once(text, "/");
  std::optional<Address> low = parse_address(start);
  if (!low || length.empty() || length.find_first_not_of("0123456789") != npos ||
      plain.find("://") != npos) {
    return only(exact_term(text));
  }
  std::size_t bits = SIZE_MAX;
  std::from_chars(length.begin(), length.end(), bits);
  if (bits > low->size() * 8) {
    return fail("the block '{}' may have a prefix of at most {} bits", shorten(typed, 80),
                low->size() * 8);
  }
  Address high = *low;
  for (std::size_t bit = bits; bit < low->size() * 8; ++bit) {
    low->bytes.at(bit / 8) &= ~(0x80 >> bit % 8);
    high.bytes.at(bit / 8) |= 0x80 >> bit % 8;
  }
  const std::size_t level = *std::ranges::lower_bound(high.levels, (bits + 7) / 8);
  return TermRange{low->term(level), just_after(high.term(level))};
}

// Whole months; the whole days at either end; and the hours at either end of those.
TermRanges period_ranges(const std::string& first, const std::string& last) {
  TermRanges ranges = {{just_after('M' + first.substr(0, kMonth)), 'M' + last.substr(0, kMonth)}};
  const auto add_ends = [&](char kind, std::size_t parent, const std::string& from,
                            const std::string& to) {
    ranges.push_back({kind + from, kind + std::min(first.substr(0, parent) + '~', to)});
    ranges.push_back({kind + std::max(last.substr(0, parent), from), kind + to});
  };
  add_ends('D', kMonth, just_after(first.substr(0, kDay)), last.substr(0, kDay));
  add_ends('H', kDay, first.substr(0, kHour), just_after(last.substr(0, kHour)));
  return ranges;
}

}  // namespace tripod::store
