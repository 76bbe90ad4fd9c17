#include "verdict/techniques.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "rules/citation.h"
#include "rules/facts.h"
#include "verdict/findings.h"

namespace tripod::verdict {
namespace {

bool has_mechanism(const pb::TechniqueEntry& entry, const Shown& shown) {
  return entry.shown_by().empty() ||
         std::ranges::any_of(entry.shown_by(), [&](const std::string& capability) {
           return shown.grade_of(capability) >= entry.minimum();
         });
}

}  // namespace

Shown::Shown(const pb::Bundle& bundle, const pb::Finding& finding) {
  for (const pb::Evidence& evidence : finding.evidence()) {
    add(evidence.capability(), evidence.grade());
    if (evidence.steps().empty()) continue;
    // The citation of a flow names only the capability of its sink.
    const std::string cited = rules::identity(evidence);
    for (const pb::Bundle* part : rules::with_children(bundle)) {
      for (const pb::Flow& flow : part->flows()) {
        if (part->origin() == evidence.origin() && flow.sink().method() == evidence.method() &&
            rules::identity(rules::cite(flow, nullptr)) == cited) {
          add(flow.from(), evidence.grade());
        }
      }
    }
  }
}

void Shown::add(const std::string& capability, pb::Evidence::Grade grade) {
  grades_[capability] = std::max(grade_of(capability), grade);
}

pb::Evidence::Grade Shown::grade_of(const std::string& capability) const {
  const auto found = grades_.find(capability);
  return found == grades_.end() ? pb::Evidence::no_grade : found->second;
}

Problems ground_techniques(pb::Finding& finding, const Shown& shown,
                           const knowledge::Techniques& techniques) {
  const pb::Evidence::Grade best = best_grade(finding);
  Problems problems;
  std::set<std::string> seen;
  google::protobuf::RepeatedPtrField<pb::Technique> grounded;
  for (const pb::Technique& technique : finding.techniques()) {
    if (!seen.insert(technique.id()).second) continue;
    const pb::TechniqueEntry* entry = techniques.find(technique.id());
    if (entry == nullptr) {
      problems.push_back(fmt::format("{} is not a live Android technique in ATT&CK Mobile {}.",
                                     shorten(printable(technique.id()), 40),
                                     techniques.attack_version()));
    } else if (best < entry->minimum()) {
      problems.push_back(
          fmt::format("{} ({}) needs evidence of grade '{}', but the best citation is '{}'.",
                      entry->id(), entry->name(), pb::Evidence::Grade_Name(entry->minimum()),
                      pb::Evidence::Grade_Name(best)));
    } else if (!has_mechanism(*entry, shown)) {
      problems.push_back(
          fmt::format("{} ({}) needs a citation of grade '{}' that shows {}, and there is none.",
                      entry->id(), entry->name(), pb::Evidence::Grade_Name(entry->minimum()),
                      fmt::join(entry->shown_by(), " or ")));
    } else {
      *grounded.Add() = techniques.cite(*entry);
    }
  }
  finding.mutable_techniques()->Swap(&grounded);
  return problems;
}

}  // namespace tripod::verdict
