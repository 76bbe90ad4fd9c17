// The terms of the index: what a sample can be found by. Each is ASCII without spaces, and its
// first character is its kind. What is stored and what a user types become terms in the same way.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::pb {
class Report;
class Sample;
class Sighting;
}  // namespace tripod::pb

namespace tripod::store {

using Terms = std::set<std::string>;

// The terms from `from` up to, and not including, `to`.
struct TermRange {
  std::string from;
  std::string to;

  bool holds(std::string_view term) const { return from <= term && term < to; }
};
using TermRanges = std::vector<TermRange>;

// Every sample that has a report has this one.
inline constexpr std::string_view kReportedTerm = "a";
inline constexpr std::string_view kOpenTasksTerm = "o";

// Of a report with its case record, and of its children.
Terms report_terms(const pb::Report& report);
// Those that name one app.
Terms identity_terms(const pb::Sample& sample, std::string_view package);
Terms sighting_terms(const pb::Sighting& sighting);

std::string label_term(int label);
std::string technique_term(std::string_view id);
std::string package_term(std::string_view package);
std::string tag_term(std::string_view tag);
std::string batch_term(std::string_view name);
// For a domain, every sample that has it or a subdomain.
std::string indicator_term(std::string_view value);

TermRange only(std::string_view term);
enum class Hash : char { kSha256 = 'h', kOther = 'k', kSigner = 's' };
TermRange hashes_starting(Hash kind, const std::string& digits);
// In lower case.
bool is_hex(std::string_view text);
// `typed` may be defanged, and may be a CIDR block.
Result<TermRange> indicator_range(std::string_view typed);
// They cover all sightings between two timestamps, and up to an hour on either side.
TermRanges period_ranges(const std::string& first, const std::string& last);

}  // namespace tripod::store
