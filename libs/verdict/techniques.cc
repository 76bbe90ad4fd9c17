#include "verdict/techniques.h"

#include <set>

#include "base/text.h"
#include "verdict/findings.h"

namespace tripod::verdict {

Problems ground_techniques(pb::Finding& finding, const knowledge::Techniques& techniques) {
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
    } else {
      *grounded.Add() = techniques.cite(*entry);
    }
  }
  finding.mutable_techniques()->Swap(&grounded);
  return problems;
}

}  // namespace tripod::verdict
