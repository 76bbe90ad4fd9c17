// What the votes of the gauntlet come to. Code counts them; no model does.
#pragma once

#include <string_view>
#include <vector>

#include "proto/task.pb.h"
#include "verdict/findings.h"

namespace tripod::verdict {

inline constexpr const char* kGauntletGap = "gauntlet";
inline constexpr int kMaxGauntletClaims = 48;

// Any other is a native function.
inline bool is_dex_method(std::string_view method) {
  return method.starts_with('L') && method.find(";->") != std::string_view::npos;
}

// The code that `finding` rests on: its citations, and the steps of their flows.
std::vector<pb::Evidence> cited_code(const pb::Finding& finding);

// The table at the start: the models' claims and the rules' undisputed alerts that cite code.
pb::Gauntlet table_of(const std::vector<pb::Finding>& findings);

// DEX and native code are counted apart, since each tool reads one of them, and the worse counts.
pb::Gauntlet::Claim::Outcome tally(const google::protobuf::RepeatedPtrField<pb::Vote>& votes);

// A model's claim that is thrown out leaves `findings`, and one by a tool's analyst joins them only
// if another tool confirms it. A rule's finding always stays: at worst it is marked disputed.
void apply_gauntlet(const pb::Gauntlet& table, Findings& findings);

// Adds the table to the report, with its gaps and the claims that it threw out.
void record_gauntlet(const pb::SummarizeTask& task, pb::Report& report);

}  // namespace tripod::verdict
