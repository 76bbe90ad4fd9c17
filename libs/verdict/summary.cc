#include "verdict/summary.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/native_sample.h"
#include "base/result.h"
#include "base/text.h"

namespace tripod::verdict {
namespace {

constexpr std::size_t kFindingsInReason = 2;
constexpr std::size_t kFindingsInSummary = 5;
constexpr std::size_t kCapabilitiesInSummary = 8;

std::string_view noun(const pb::Report& report) {
  return is_native(report.sample()) ? "program" : "app";
}

// "a; b; and c", or "a; b; and 3 more". The items may hold commas.
std::string list(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most + 1) {
    items[most] = fmt::format("{} more", items.size() - most);
    items.resize(most + 1);
  }
  const bool commas = std::ranges::any_of(items, [](const std::string& item) {
    return item.find(',') != std::string::npos || item.find(" and ") != std::string::npos;
  });
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0 && (commas || i + 1 < items.size())) text += commas ? ";" : ",";
    if (i > 0) text += i + 1 < items.size() ? " " : " and ";
    text += items[i];
  }
  return text;
}

// A title such as "Sends SMS", fit for the middle of a sentence. "SMS theft" keeps its capital.
std::string as_phrase(std::string title) {
  if (title.size() > 1 && std::islower(static_cast<unsigned char>(title[1])) != 0) {
    title[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(title[0])));
  }
  return shorten(title, 120);
}

std::vector<std::string> phrases(const pb::Report& report, const auto& wanted) {
  std::vector<std::string> titles;
  for (const pb::Finding& finding : report.findings()) {
    if (wanted(finding)) titles.push_back(as_phrase(finding.title()));
  }
  return titles;
}

std::vector<std::string> alerts(const pb::Report& report) {
  return phrases(report, [](const pb::Finding& f) { return f.severity() > pb::Finding::info; });
}

bool shows_a_flow(const pb::Finding& finding) {
  return std::ranges::count(finding.evidence(), pb::Evidence::flows, &pb::Evidence::grade) > 0;
}

// Why the main logic may have gone unread; empty if it did not.
std::string unread(const pb::Report& report) {
  for (const pb::Gap& gap : report.coverage().gaps()) {
    if (!gap.main_logic()) continue;
    std::string reason = shorten(gap.reason().empty() ? gap.kind() : gap.reason(), 200);
    if (reason.ends_with('.')) reason.pop_back();
    return reason.empty() ? "no reason was recorded" : reason;
  }
  return {};
}

// A sentence and a space, or nothing.
std::string silenced(const pb::Report& report) {
  if (report.silenced().empty()) return {};
  std::vector<std::string> titles;
  for (const pb::Silenced& entry : report.silenced())
    titles.push_back(as_phrase(entry.finding().title()));
  return fmt::format("Silenced by an allowance: {}. ", list(titles, kFindingsInReason));
}

// What the reason adds when the policy has put the rules or the score in charge.
std::string explain_decider(const pb::Verdict& verdict) {
  if (verdict.decider() == pb::Verdict::rules) return "The policy lets the rules decide.";
  const bool overruled = verdict.policy_label() > verdict.label();
  return fmt::format("The policy lets the score decide, and {} is {}{}.", verdict.score(),
                     verdict.score() < verdict.suspicious_at()
                         ? "below an alert"
                         : pb::Verdict::Label_Name(verdict.policy_label()),
                     overruled ? ", but no verified finding supports an alert" : "");
}

}  // namespace

std::string explain_label(const pb::Report& report) {
  const pb::Verdict& verdict = report.verdict();
  const std::vector<std::string> found = alerts(report);
  std::string reason;
  if (verdict.label() == pb::Verdict::unknown) {
    reason = fmt::format("The {}'s main logic may not have been read: {}.", noun(report),
                         unread(report));
  } else if (found.empty()) {
    reason = fmt::format("Nothing {}that was found goes beyond what honest {}s do.",
                         report.silenced().empty() ? "" : "else ", noun(report));
  } else {
    reason = fmt::format("Verified: {}.", list(found, kFindingsInReason));
  }
  reason.insert(0, silenced(report));
  if (verdict.decider() != pb::Verdict::model) return reason + " " + explain_decider(verdict);
  if (report.analysis() == pb::Report::not_reviewed) reason += " No model has reviewed this.";
  const pb::Verdict::Label model = verdict.model_label();
  const std::string& said = pb::Verdict::Label_Name(model);
  if (verdict.label() < pb::Verdict::suspicious && !found.empty()) {
    return fmt::format("{} No rule alerts, and the model said {}.", reason, said);
  }
  if (model == pb::Verdict::no_label || model == verdict.label()) return reason;
  const std::string_view guard =
      model == pb::Verdict::unknown                     ? "only coverage decides that"
      : model > verdict.label()                         ? "no verified finding supports an alert"
      : verdict.label() == pb::Verdict::unknown         ? "unread code is not benign"
      : verdict.rules_label() < pb::Verdict::suspicious ? "it has not seen what an analyst added"
                                                        : "it cannot clear an alert of the rules";
  return fmt::format("{} The model said {}, but {}.", reason, said, guard);
}

std::string summarize(const pb::Report& report) {
  const std::vector<std::string> found = alerts(report);
  std::string text =
      found.empty()
          ? fmt::format("No {}sign of abuse was found.", report.silenced().empty() ? "" : "other ")
          : fmt::format("Signs of abuse: {}.", list(found, kFindingsInSummary));
  text.insert(0, silenced(report));
  if (!report.capabilities().empty()) {
    text += fmt::format(
        " The {}'s own code {}.", noun(report),
        list({report.capabilities().begin(), report.capabilities().end()}, kCapabilitiesInSummary));
  }
  const auto flows = phrases(report, [](const pb::Finding& finding) {
    return finding.severity() == pb::Finding::info && shows_a_flow(finding);
  });
  if (!flows.empty()) text += fmt::format(" Worth knowing: {}.", list(flows, kFindingsInSummary));
  if (const int count = report.children_size(); count > 0) {
    text += fmt::format(" This covers {} more {} of code inside it.", count,
                        count == 1 ? "package" : "packages");
  }
  if (const std::string reason = unread(report); !reason.empty()) {
    text += fmt::format(" Its main logic may not have been read: {}.", reason);
  } else if (found.empty() && !report.basis().uses_network()) {
    text += " No network call was found in its own reachable code.";
  }
  return text;
}

}  // namespace tripod::verdict
