// The facts that reports and Answers both show, each worded in one place.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "render/page.h"

namespace tripod::render {

template <class T>
using List = google::protobuf::RepeatedPtrField<T>;

// Of a label or a version. A sample chooses how long they are.
inline constexpr std::size_t kMaxNameBytes = 120;

// The parts that are not empty.
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::string join(const List<std::string>& parts, std::string_view separator = ", ");

// `text` between `before` and `after`, or nothing if it is empty.
std::string around(std::string_view before, std::string_view text, std::string_view after = "");

// "1,204".
std::string digits(std::uint64_t number);
// "1 class", "1,204 classes".
std::string count(std::uint64_t number, std::string_view singular, std::string_view plural = "");
std::string file_size(std::uint64_t bytes);
// "cost 0.0123", in the currency of the configured prices.
std::string cost(double amount);
// "2030-06-30 08:00 UTC", from RFC 3339.
std::string minute(std::string_view time);
std::string short_hash(std::string_view sha256);
std::string capitalised(std::string text);

// Where a CodePoint, an Evidence or a CodeLine is: its offset as dexdump writes it, or in native
// code its address.
std::string offset_digits(std::uint32_t code_units);
template <class Place>
std::string position(const Place& place) {
  return place.address().empty() ? offset_digits(place.offset()) : place.address();
}

// "ATT&CK Mobile 18.0", or Enterprise for a stand-alone binary's technique.
std::string attack_version(const pb::Technique& technique);
inline bool is_binary(const pb::Sample& sample) {
  return sample.format() == pb::Sample::elf || sample.format() == pb::Sample::pe ||
         sample.format() == pb::Sample::macho;
}

// "Inbox.post", from La/Inbox;->post()V.
std::string member_name(std::string_view member);
// "provisional" or "not reviewed"; nothing if no model is still to come.
std::string standing(pb::Report::Analysis analysis);

// "Notes (com.example.notes) 1.2".
std::string app_title(const pb::App& app);
std::string app_title(std::string_view label, std::string_view package);

// "com.example.notes, signer 1a2b3c4d5e6f, until 2030-06-30 00:00 UTC".
std::string scope(const pb::Allowance& allowance);

// "receiver a.Inbox, on SMS_RECEIVED, exported".
std::string trigger(const pb::Route& route);
// A warning if the signer's key is a public one.
std::string test_key(const pb::Signer& signer);
std::string describe(const pb::Anomaly& anomaly);
std::string describe(const pb::Gap& gap);
// "elf, arm64, library, stripped".
std::string describe(const pb::Binary& binary);
// "12 functions, 3 imports, 1 export".
std::string contents(const pb::Binary& binary);

pb::CodePoint cited_point(const pb::Evidence& evidence);
// Steps that share a line of code, once. The last, which must exist, keeps its own offset.
std::vector<const pb::CodePoint*> distinct_lines(std::vector<const pb::CodePoint*> steps);

// Instructions with their offsets, each run of them under the name of its method. The first line
// continues the current one, and the rest align with it.
void put_points(Page& page, std::span<const pb::CodePoint* const> points);
// Likewise, for the distinct lines of `steps`.
void put_flow(Page& page, std::vector<const pb::CodePoint*> steps);

// What starts a route, and the calls along it.
void put_route(Page& page, std::size_t indent, const pb::Route& route);

// Each is a section, or nothing if its list is empty.
void put_signers(Page& page, const List<pb::Signer>& signers);
void put_anomalies(Page& page, const List<pb::Anomaly>& anomalies);

void put_gap(Page& page, const pb::Gap& gap);

}  // namespace tripod::render
