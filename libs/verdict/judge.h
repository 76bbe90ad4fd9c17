// From a report's findings to its verdict, by the three decision paths and their guards.
#pragma once

#include <string>

#include "verdict/findings.h"

namespace tripod::verdict {

inline bool is_alert(pb::Verdict::Label label) { return label >= pb::Verdict::suspicious; }

// The most specific category among the most severe findings that name one.
std::string category_of(const Findings& findings);

// Sets each finding's points, the score, the labels, the category, the reason, the techniques and
// the summary. It reads only the report (the findings with their weights, the gaps, the model's
// opinion, the thresholds and the decider), so judging again changes nothing. A report that no
// Policy has weighed gets no policy_label.
void judge(pb::Report& report);

// If the case record holds an analyst's verdict, makes that the report's, with the techniques that
// it calls for, and keeps the other as `overruled`. judge() ends with this.
void overrule(pb::Report& report);

}  // namespace tripod::verdict
