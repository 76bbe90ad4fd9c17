// The matches of the user's YARA rules, as findings.
#pragma once

#include <vector>

#include "proto/report.pb.h"

namespace tripod::rules {

// One for each rule that matched, in order of rule. Like RuleSet::match, it verifies nothing.
std::vector<pb::Finding> yara_findings(const pb::Bundle& bundle);

}  // namespace tripod::rules
