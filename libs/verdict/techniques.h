// The verifier's checks on a finding's techniques.
#pragma once

#include <map>

#include "knowledge/techniques.h"
#include "verdict/verifier.h"

namespace tripod::verdict {

// The capabilities that a finding's citations show, each at its best grade.
class Shown {
 public:
  Shown() = default;
  // For a rule's finding, whose citations are facts of `bundle` or of its children.
  Shown(const pb::Bundle& bundle, const pb::Finding& finding);

  void add(const std::string& capability, pb::Evidence::Grade grade);
  pb::Evidence::Grade grade_of(const std::string& capability) const;

 private:
  std::map<std::string, pb::Evidence::Grade> grades_;
};

// Completes each technique from its id, and removes repeats. Removes those that are not live or
// that lack their minimum evidence too, with a problem for each.
Problems ground_techniques(pb::Finding& finding, const Shown& shown,
                           const knowledge::Techniques& techniques);

}  // namespace tripod::verdict
