// What scoring, silencing and ordering all ask of a finding.
#pragma once

#include <string_view>

#include "proto/report.pb.h"

namespace tripod::verdict {

using Findings = google::protobuf::RepeatedPtrField<pb::Finding>;

inline constexpr std::string_view kClaimPrefix = "explorer:";

// Whether a model proposed it. All others are the rules'.
bool is_claim(const pb::Finding& finding);

pb::Evidence::Grade best_grade(const pb::Finding& finding);

// Whether `claim` is a model's word for what a rule found: it names the same behaviour, and cites
// code, all of it in methods that the rule's finding cites or passes through.
bool restates(const pb::Finding& claim, const pb::Finding& by_rule);

// Two leads can come to one behaviour. Claims that cite the same sensitive lines become one, as do
// claims of one behaviour if one cites all those of the other. The more severe, or else the fuller,
// keeps its words and gains the other's techniques.
void add_claim(pb::Finding claim, Findings& findings);

// The most severe first, and then the best shown. Equals keep their order.
void sort_findings(Findings& findings);

}  // namespace tripod::verdict
