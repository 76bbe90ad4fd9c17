// The verifier's checks on a finding's techniques.
#pragma once

#include "knowledge/techniques.h"
#include "verdict/verifier.h"

namespace tripod::verdict {

// Completes each technique from its id, and removes repeats. Removes those that are not live or
// that lack evidence of their minimum grade too, with a problem for each.
Problems ground_techniques(pb::Finding& finding, const knowledge::Techniques& techniques);

}  // namespace tripod::verdict
