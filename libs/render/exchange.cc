#include "render/exchange.h"

// See base/hash.cc.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <arpa/inet.h>
#include <fmt/core.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/split.h"
#include "base/text.h"

namespace tripod::render {
namespace {

// The first 32 of `digits`, with the marks of RFC 4122.
std::string uuid(std::string digits, char version) {
  digits[12] = version;
  digits[16] = "89ab"[std::string_view("0123456789abcdef").find(digits[16]) % 4];
  digits.resize(32);
  for (const std::size_t at : {20, 16, 12, 8}) digits.insert(at, 1, '-');
  return digits;
}

std::string to_the_millisecond(std::string_view time) {
  std::string full = "1970-01-01T00:00:00.000Z";
  if (time.ends_with('Z')) time.remove_suffix(1);
  time = time.substr(0, full.size() - 1);
  return full.replace(0, time.size(), time);
}

std::string cite(const pb::Finding& finding) {
  std::string place;
  if (!finding.evidence().empty()) {
    const pb::Evidence& first = finding.evidence(0);
    place = first.method().empty() ? first.manifest() + first.file()
                                   : first.method() + " " + position(first);
    place += around(" inside ", first.origin());
  }
  return fmt::format("{}{}: {} ({}){}", pb::Finding::Severity_Name(finding.severity()),
                     finding.disputed() ? ", disputed" : "", finding.title(), finding.proposed_by(),
                     around(", at ", place));
}

}  // namespace

std::string object(const Members& members) {
  std::string out;
  for (const auto& [key, value] : members) {
    if (!value.empty()) out += fmt::format("{}\"{}\":{}", out.empty() ? "" : ",", key, value);
  }
  return around("{", out, "}");
}

std::string array(const std::vector<std::string>& values) {
  return around("[", join(values, ","), "]");
}

std::string exact(std::string_view raw) { return raw.empty() ? "" : json_string(raw); }

std::string shown(std::string_view raw) { return exact(printable(defang_urls(raw))); }

std::string observable_uuid(std::string_view name) {
  constexpr std::string_view kSpace(
      "\x00\xab\xed\xb4\xaa\x42\x46\x6c\x9c\x01\xfe\xd2\x33\x15\xa9\xb7", 16);
  SHA_CTX state;
  SHA1_Init(&state);
  for (const std::string_view part : {kSpace, name}) SHA1_Update(&state, part.data(), part.size());
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1_Final(digest.data(), &state);
  return uuid(hex(digest), '5');
}

std::string stable_uuid(std::string_view name) {
  return uuid(sha256(as_bytes("tripod/" + std::string(name))), '4');
}

std::string first_seen(const pb::Report& report) {
  std::string_view first = report.time();
  for (const pb::Sighting& seen : report.sightings()) {
    if (!seen.time().empty()) first = std::min<std::string_view>(first, seen.time());
  }
  return to_the_millisecond(first);
}

std::string last_changed(const pb::Report& report) {
  return to_the_millisecond(std::max(report.time(), report.case_record().verdict().time()));
}

std::vector<std::string> outline(const pb::Report& report) {
  std::vector<std::string> lines = {
      join({pb::Verdict::Label_Name(report.verdict().label()), report.verdict().reason()}, ": ")};
  for (const pb::Finding& finding : report.findings()) {
    if (finding.severity() > pb::Finding::info) lines.push_back("Finding, " + cite(finding));
  }
  for (const pb::Gap& gap : report.coverage().gaps()) {
    if (gap.main_logic()) lines.push_back("Not read: " + describe(gap));
  }
  return lines;
}

std::string_view host_of(std::string_view address) {
  if (const auto [scheme, rest] = split_once(address, "://"); !rest.empty()) address = rest;
  address = address.substr(0, address.find_first_of("/?#"));
  address.remove_prefix(address.rfind('@') + 1);
  if (address.starts_with('[')) return split_once(address.substr(1), "]").first;
  return address.substr(0, address.rfind(':'));
}

bool is_ip_address(std::string_view host) {
  in6_addr parsed{};
  const std::string text(host);
  return inet_pton(AF_INET, text.c_str(), &parsed) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

}  // namespace tripod::render
