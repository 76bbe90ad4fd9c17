#include "agents/digest.h"

#include <algorithm>
#include <map>
#include <set>

#include "agents/describe.h"
#include "base/text.h"
#include "rules/facts.h"
#include "verdict/report.h"
#include "verdict/threads.h"

namespace tripod::agents {
namespace {

constexpr std::size_t kCitationsShown = 2;
constexpr std::size_t kMaxValueBytes = 160;

void describe(const pb::Finding& finding, llm::Fence& fence) {
  fence.line("{}: {}", finding.title(), finding.summary());
  if (!finding.benign_uses().empty()) fence.line("  honest uses: {}", finding.benign_uses());
  if (finding.disputed() && !finding.reviews().empty()) {
    fence.line("  the reviewer: {}", finding.reviews().rbegin()->reason());
  }
  std::set<std::string> shown;
  for (const pb::Evidence& cited : finding.evidence()) {
    const std::string line = fmt::format(
        "  {}: {}{}", pb::Evidence::Grade_Name(cited.grade()),
        cited.method().empty() ? describe_fact(cited) : shorten(cited.code(), kMaxValueBytes),
        cited.has_route() ? " (" + trigger_of(cited.route()) + ")" : "");
    if (shown.size() < kCitationsShown && shown.insert(line).second) fence.line("{}", line);
  }
}

llm::Fence notes_of(const pb::SummarizeTask& task, std::size_t max_bytes) {
  llm::Fence fence(max_bytes);
  for (const pb::Thread& thread : task.threads()) {
    if (verdict::outcome_of(thread) == pb::Reading::ordinary && !thread.answer().empty()) {
      fence.line("{}", thread.answer());
    }
  }
  return fence;
}

llm::Fence flows_of(const pb::Bundle& bundle, std::size_t max_bytes) {
  // The app's own come first.
  std::map<std::pair<bool, std::string>, int> kinds;
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    for (const pb::Flow& flow : part->flows()) {
      const std::string trigger =
          flow.routes().empty() ? "no known trigger" : trigger_of(flow.routes(0));
      ++kinds[{flow.library(), fmt::format("{} ({})", direction_of(flow), trigger)}];
    }
  }
  llm::Fence fence(max_bytes);
  for (const auto& [kind, count] : kinds) {
    fence.line("{} x {}{}", count, kind.second, kind.first ? ", in library code" : "");
  }
  return fence;
}

llm::Fence oddities_of(const pb::Bundle& bundle, std::size_t max_bytes, bool hide_indicators) {
  llm::Fence fence(max_bytes);
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    if (part != &bundle)
      fence.line("holds another app or DEX: {}", shorten(part->origin(), kMaxValueBytes));
    for (const pb::Gap& gap : part->gaps()) {
      if (gap.main_logic()) fence.line("not read: {}", gap.reason());
    }
    for (const pb::Anomaly& anomaly : part->anomalies()) {
      if (anomaly.tampering() && !hide_indicators) fence.line("tampering: {}", anomaly.detail());
    }
  }
  for (const pb::Bundle* part : rules::with_children(bundle)) {
    for (const pb::Indicator& indicator : part->indicators()) {
      if (indicator.library() || hide_indicators) continue;
      fence.line("{} {}", indicator.type(), shorten(indicator.value(), kMaxValueBytes));
    }
  }
  return fence;
}

}  // namespace

std::string write_digest(const pb::SummarizeTask& task, std::size_t max_bytes,
                         bool hide_indicators) {
  const std::vector<pb::Finding> all = verdict::accepted_findings(task);
  const std::size_t for_disputed =
      std::ranges::any_of(all, &pb::Finding::disputed) ? max_bytes / 8 : 0;
  llm::Fence findings(max_bytes * 2 / 5 - for_disputed);
  llm::Fence disputed(for_disputed);
  for (const pb::Finding& finding : all)
    describe(finding, finding.disputed() ? disputed : findings);
  llm::Fence manifest(max_bytes * 3 / 20);
  if (!task.manifest().summary().empty())
    manifest.line("a model's first impression, unverified: {}", task.manifest().summary());
  describe_sample(task.bundle(), manifest);
  llm::Fence capabilities(max_bytes / 10);
  for (const std::string& phrase : task.ranking().capabilities()) {
    if (!hide_indicators) capabilities.line("{}", phrase);
  }

  const std::string found = section("Verified findings", findings);
  return (found.empty() ? "Verified findings: none.\n" : found) +
         section("Rules' alerts that a reviewer rejected after reading the code", disputed) +
         section("Notes on code in which no more abuse was found",
                 notes_of(task, max_bytes * 3 / 20)) +
         section("Manifest", manifest) + section("What its own code can do", capabilities) +
         section("Computed flows", flows_of(task.bundle(), max_bytes / 10)) +
         section("Other facts", oddities_of(task.bundle(), max_bytes / 10, hide_indicators));
}

}  // namespace tripod::agents
