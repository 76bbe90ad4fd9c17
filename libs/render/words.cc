#include "render/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace tripod::render {
namespace {

constexpr std::size_t kMaxNameBytes = 120;

std::string trigger(const pb::Route& route) {
  const pb::Entry& entry = route.entry();
  const std::string& name = entry.component().empty() ? entry.method() : entry.component();
  return join({pb::Entry::Kind_Name(entry.kind()) + around(" ", name),
               around("on ", join(entry.actions(), " or ")), entry.exported() ? "exported" : "",
               around("guarded by ", entry.permission()),
               route.user_action() ? "after a user's action" : ""});
}

}  // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) joined += around(joined.empty() ? "" : separator, part);
  return joined;
}

std::string join(const List<std::string>& parts, std::string_view separator) {
  return join(std::vector<std::string>(parts.begin(), parts.end()), separator);
}

std::string around(std::string_view before, std::string_view text, std::string_view after) {
  return text.empty() ? "" : fmt::format("{}{}{}", before, text, after);
}

std::string count(std::uint64_t number, std::string_view singular, std::string_view plural) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  if (number == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", digits, singular)
                        : fmt::format("{} {}", digits, plural);
}

std::string file_size(std::uint64_t bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  double size = static_cast<double>(bytes) / 1024;
  std::string_view units = "KMGT";
  for (; size >= 1024 && units.size() > 1; units.remove_prefix(1)) size /= 1024;
  return fmt::format("{:.1f} {}iB", size, units[0]);
}

std::string app_title(const pb::App& app) {
  const std::string package = shorten(app.package(), 2 * kMaxNameBytes);
  return join({shorten(app.label(), kMaxNameBytes),
               app.label().empty() ? package : around("(", package, ")"),
               shorten(app.version_name(), kMaxNameBytes)},
              " ");
}

std::string scope(const pb::Allowance& allowance) {
  std::string time = allowance.expires().substr(0, std::string_view("2030-06-30T00:00").size());
  std::ranges::replace(time, 'T', ' ');
  return fmt::format("{}, signer {:.12}, {} {} UTC", allowance.package(), allowance.signer(),
                     allowance.expired() ? "expired" : "until", time);
}

void put_points(Page& page, std::span<const pb::CodePoint* const> points) {
  const std::size_t margin = page.column();
  const pb::CodePoint* previous = nullptr;
  for (const pb::CodePoint* point : points) {
    if (previous == nullptr || previous->method() != point->method()) {
      if (previous != nullptr) page.tab(margin);
      page.put(point->method(), Ink::kCyan).end();
    }
    page.tab(margin + 2).offset(point->offset());
    page.put(point->code().empty() ? point->api() : point->code()).end();
    previous = point;
  }
}

void put_route(Page& page, std::size_t indent, const pb::Route& route) {
  if (route.has_entry()) page.field(indent, "Trigger", trigger(route));
  for (std::string_view label = "Path"; const pb::CodePoint& call : route.path()) {
    page.label(indent, std::exchange(label, "")).put(call.method(), Ink::kCyan);
    page.put(fmt::format(" at {:04x}", call.offset()), Ink::kDim).end();
  }
}

void put_flow(Page& page, std::vector<const pb::CodePoint*> steps) {
  const auto same_line = [](const pb::CodePoint* a, const pb::CodePoint* b) {
    return a->method() == b->method() && a->code() == b->code() &&
           (!a->code().empty() || a->offset() == b->offset());
  };
  const pb::CodePoint* sink = steps.back();
  steps.erase(std::unique(steps.begin(), steps.end(), same_line), steps.end());
  steps.back() = sink;
  put_points(page, steps);
}

void put_signers(Page& page, const List<pb::Signer>& signers) {
  if (!signers.empty()) page.section("Signers");
  for (const pb::Signer& signer : signers) {
    page.tab(2).put(signer.verified() ? "verified" : "claimed",
                    signer.verified() ? Ink::kGreen : Ink::kYellow);
    page.tab(14).wrap(signer.subject() + around(" (", join(signer.schemes()), ")")).end();
    page.field(2, "", around("SHA-256 ", signer.sha256()));
    page.field(2, "", around("The public AOSP key \"", signer.test_key(), "\": anyone can use it"));
    page.field(2, "", signer.problem());
  }
}

void put_anomalies(Page& page, const List<pb::Anomaly>& anomalies) {
  if (!anomalies.empty()) page.section("Anomalies");
  for (const pb::Anomaly& anomaly : anomalies) {
    const std::string remarks =
        join({anomaly.file(), anomaly.count() > 1 ? count(anomaly.count(), "time") : "",
              anomaly.view() == pb::device ? "" : pb::View_Name(anomaly.view())});
    page.tab(2).put(anomaly.tampering() ? "tampering" : "quirk",
                    anomaly.tampering() ? Ink::kYellow : Ink::kDim);
    page.tab(14).wrap(join({anomaly.id(), anomaly.detail()}, ": ") + around(" (", remarks, ")"));
    page.end();
  }
}

void put_gap(Page& page, const pb::Gap& gap) {
  const std::string place = join({gap.origin(), gap.where()}, "!/");
  page.tab(2).put(gap.kind(), gap.main_logic() ? Ink::kYellow : Ink::kDim).tab(14);
  page.wrap(join({place, gap.reason()}, ": ") +
            (gap.main_logic() ? " (may hold the app's main logic)" : ""));
  page.end();
}

}  // namespace tripod::render
