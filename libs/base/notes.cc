#include "base/notes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace tripod {
namespace {

constexpr std::size_t kMaxTextBytes = 400;
constexpr std::size_t kListedGapsOfOneKind = 20;

std::string bounded(std::string_view raw) {
  return shorten(to_utf8(raw.substr(0, 2 * kMaxTextBytes)), kMaxTextBytes);
}

pb::Anomaly make_anomaly(std::string_view id, std::string_view file, std::string_view detail,
                         pb::View view, bool tampering) {
  pb::Anomaly anomaly;
  anomaly.set_id(std::string(id));
  anomaly.set_file(bounded(file));
  anomaly.set_detail(bounded(detail));
  anomaly.set_view(view);
  anomaly.set_tampering(tampering);
  anomaly.set_count(1);
  return anomaly;
}

pb::Gap make_gap(std::string_view kind, std::string_view where, std::string_view reason,
                 bool main_logic) {
  pb::Gap gap;
  gap.set_kind(std::string(kind));
  gap.set_where(bounded(where));
  gap.set_reason(bounded(reason));
  gap.set_main_logic(main_logic);
  return gap;
}

}  // namespace

void Notes::quirk(std::string_view id, std::string_view file, std::string_view detail,
                  pb::View view) {
  add(make_anomaly(id, file, detail, view, false));
}

void Notes::tampering(std::string_view id, std::string_view file, std::string_view detail,
                      pb::View view) {
  add(make_anomaly(id, file, detail, view, true));
}

void Notes::gap(std::string_view kind, std::string_view where, std::string_view reason) {
  add(make_gap(kind, where, reason, false));
}

void Notes::major_gap(std::string_view kind, std::string_view where, std::string_view reason) {
  add(make_gap(kind, where, reason, true));
}

void Notes::merge(const Notes& other) {
  for (const pb::Anomaly& anomaly : other.anomalies_) add(anomaly);
  for (const GapsOfKind& theirs : other.gaps_) {
    for (const pb::Gap& gap : theirs.listed) {
      GapsOfKind& ours = add(gap);
      if (&gap != &theirs.listed.back()) continue;
      ours.unlisted += theirs.unlisted;
      ours.unlisted_main_logic |= theirs.unlisted_main_logic;
    }
  }
}

std::vector<pb::Gap> Notes::gaps() const {
  std::vector<pb::Gap> all;
  for (const GapsOfKind& kind : gaps_) {
    all.insert(all.end(), kind.listed.begin(), kind.listed.end());
    if (kind.unlisted == 0) continue;
    all.push_back(make_gap(kind.listed.front().kind(), fmt::format("{} more", kind.unlisted),
                           "too many to list", kind.unlisted_main_logic));
  }
  return all;
}

void Notes::add(pb::Anomaly anomaly) {
  const auto place = std::ranges::lower_bound(anomalies_, anomaly.id(), {}, &pb::Anomaly::id);
  if (place == anomalies_.end() || place->id() != anomaly.id()) {
    anomalies_.insert(place, std::move(anomaly));
    return;
  }
  const std::uint32_t count = place->count() + anomaly.count();
  // A harmless first occurrence must not mask a deliberate one.
  if (anomaly.tampering() && !place->tampering()) *place = std::move(anomaly);
  place->set_count(count);
}

Notes::GapsOfKind& Notes::add(pb::Gap gap) {
  const auto found = std::ranges::find_if(
      gaps_, [&](const GapsOfKind& kind) { return kind.listed.front().kind() == gap.kind(); });
  GapsOfKind& kind = found == gaps_.end() ? gaps_.emplace_back() : *found;
  if (kind.listed.size() < kListedGapsOfOneKind) {
    kind.listed.push_back(std::move(gap));
  } else {
    ++kind.unlisted;
    kind.unlisted_main_logic |= gap.main_logic();
  }
  return kind;
}

}  // namespace tripod
