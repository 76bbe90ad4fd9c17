#include "render/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/split.h"
#include "base/text.h"

namespace tripod::render {

std::string trigger(const pb::Route& route) {
  const pb::Entry& entry = route.entry();
  const std::string& name = entry.component().empty() ? entry.method() : entry.component();
  return join({pb::Entry::Kind_Name(entry.kind()) + around(" ", name),
               around("on ", join(entry.actions(), " or ")), entry.exported() ? "exported" : "",
               around("guarded by ", entry.permission()),
               route.user_action() ? "after a user's action" : ""});
}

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

std::string digits(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string count(std::uint64_t number, std::string_view singular, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", digits(number), singular)
                        : fmt::format("{} {}", digits(number), plural);
}

std::string file_size(std::uint64_t bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  double size = static_cast<double>(bytes) / 1024;
  std::string_view units = "KMGT";
  for (; size >= 1024 && units.size() > 1; units.remove_prefix(1)) size /= 1024;
  return fmt::format("{:.1f} {}iB", size, units[0]);
}

std::string cost(double amount) { return fmt::format("cost {:.{}f}", amount, amount < 1 ? 4 : 2); }

std::string minute(std::string_view time) {
  std::string text(time.substr(0, std::string_view("2030-06-30T00:00").size()));
  std::ranges::replace(text, 'T', ' ');
  return around("", text, " UTC");
}

std::string short_hash(std::string_view sha256) { return std::string(sha256.substr(0, 12)); }

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] += 'A' - 'a';
  return text;
}

std::string offset_digits(std::uint32_t code_units) { return fmt::format("{:04x}", code_units); }

std::string attack_version(const pb::Technique& technique) {
  return (technique.enterprise() ? "ATT&CK Enterprise" : "ATT&CK Mobile") +
         around(" ", technique.attack_version());
}

std::string member_name(std::string_view member) {
  auto [owner, name] = split_once(member, ";->");
  if (name.empty()) return shorten(member, 2 * kMaxNameBytes);
  const std::size_t slash = owner.rfind('/');
  owner.remove_prefix(slash != std::string_view::npos ? slash + 1 : owner.starts_with('L') ? 1 : 0);
  return shorten(owner, kMaxNameBytes) + "." +
         shorten(name.substr(0, name.find_first_of("(:")), kMaxNameBytes);
}

std::string standing(pb::Report::Analysis analysis) {
  if (analysis == pb::Report::not_reviewed) return "not reviewed";
  return analysis == pb::Report::provisional ? "provisional" : "";
}

std::string app_title(const pb::App& app) {
  return join({app_title(app.label(), app.package()), shorten(app.version_name(), kMaxNameBytes)},
              " ");
}

std::string app_title(std::string_view label, std::string_view package) {
  const std::string name = shorten(package, 2 * kMaxNameBytes);
  return label.empty() ? name : shorten(label, kMaxNameBytes) + around(" (", name, ")");
}

std::string scope(const pb::Allowance& allowance) {
  return fmt::format("{}, signer {}, {} {}", allowance.package(), short_hash(allowance.signer()),
                     allowance.expired() ? "expired" : "until", minute(allowance.expires()));
}

std::string test_key(const pb::Signer& signer) {
  return around("The public AOSP key \"", signer.test_key(), "\": anyone can use it");
}

std::string describe(const pb::Anomaly& anomaly) {
  const std::string remarks =
      join({anomaly.file(), anomaly.count() > 1 ? count(anomaly.count(), "time") : "",
            anomaly.view() == pb::device ? "" : pb::View_Name(anomaly.view())});
  return join({anomaly.id(), anomaly.detail()}, ": ") + around(" (", remarks, ")");
}

std::string describe(const pb::Gap& gap) {
  return join({join({gap.origin(), gap.where()}, "!/"), gap.reason()}, ": ");
}

std::string describe(const pb::Binary& binary) {
  return join({pb::Sample::Format_Name(binary.format()), binary.machine(), binary.kind(),
               join(binary.traits())});
}

std::string contents(const pb::Binary& binary) {
  return join({count(binary.functions(), "function"), count(binary.import_count(), "import"),
               count(binary.export_count(), "export")});
}

pb::CodePoint cited_point(const pb::Evidence& evidence) {
  pb::CodePoint cited;
  cited.set_method(evidence.method());
  cited.set_offset(evidence.offset());
  cited.set_address(evidence.address());
  cited.set_api(evidence.api());
  cited.set_code(evidence.code());
  return cited;
}

void put_points(Page& page, std::span<const pb::CodePoint* const> points) {
  const std::size_t margin = page.column();
  const pb::CodePoint* previous = nullptr;
  for (const pb::CodePoint* point : points) {
    if (previous == nullptr || previous->method() != point->method()) {
      if (previous != nullptr) page.tab(margin);
      page.put(point->method(), Ink::kCyan).end();
    }
    page.tab(margin + 2).position(position(*point));
    page.put(point->code().empty() ? point->api() : point->code()).end();
    previous = point;
  }
}

void put_route(Page& page, std::size_t indent, const pb::Route& route) {
  if (route.has_entry()) page.field(indent, "Trigger", trigger(route));
  for (std::string_view label = "Path"; const pb::CodePoint& call : route.path()) {
    page.label(indent, std::exchange(label, "")).put(call.method(), Ink::kCyan);
    page.put(" at " + position(call), Ink::kDim).end();
  }
}

std::vector<const pb::CodePoint*> distinct_lines(std::vector<const pb::CodePoint*> steps) {
  const auto same_line = [](const pb::CodePoint* a, const pb::CodePoint* b) {
    return a->method() == b->method() && a->code() == b->code() &&
           (!a->code().empty() || a->offset() == b->offset());
  };
  const pb::CodePoint* sink = steps.back();
  steps.erase(std::unique(steps.begin(), steps.end(), same_line), steps.end());
  steps.back() = sink;
  return steps;
}

void put_flow(Page& page, std::vector<const pb::CodePoint*> steps) {
  put_points(page, distinct_lines(std::move(steps)));
}

void put_signers(Page& page, const List<pb::Signer>& signers) {
  if (!signers.empty()) page.section("Signers");
  for (const pb::Signer& signer : signers) {
    page.tab(2).put(signer.verified() ? "verified" : "claimed",
                    signer.verified() ? Ink::kGreen : Ink::kYellow);
    page.tab(14).wrap(signer.subject() + around(" (", join(signer.schemes()), ")")).end();
    page.field(2, "", around("SHA-256 ", signer.sha256()));
    page.field(2, "", test_key(signer));
    page.field(2, "", signer.problem());
  }
}

void put_anomalies(Page& page, const List<pb::Anomaly>& anomalies) {
  if (!anomalies.empty()) page.section("Anomalies");
  for (const pb::Anomaly& anomaly : anomalies) {
    page.tab(2).put(anomaly.tampering() ? "tampering" : "quirk",
                    anomaly.tampering() ? Ink::kYellow : Ink::kDim);
    page.tab(14).wrap(describe(anomaly)).end();
  }
}

void put_gap(Page& page, const pb::Gap& gap) {
  page.tab(2).put(gap.kind(), gap.main_logic() ? Ink::kYellow : Ink::kDim).tab(14);
  page.wrap(describe(gap) + (gap.main_logic() ? " (may hold the main logic)" : ""));
  page.end();
}

}  // namespace tripod::render
