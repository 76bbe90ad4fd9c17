// From verified findings to the Report. Pure: the same task and opinion give the same bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/task.pb.h"

namespace tripod::verdict {

// The kinds of gap that are left by an unusable reply, a sample's cap on tokens, and the daily cap.
inline constexpr const char* kModelGap = "model-reply";
inline constexpr const char* kBudgetGap = "model-budget";
inline constexpr const char* kNotReviewedGap = "not-reviewed";

void add_gap(const char* kind, std::string where, std::string reason, pb::Report& report);

// A model's direct answer. It is only advice until the guards have passed it.
struct Opinion {
  pb::Verdict::Label label = pb::Verdict::no_label;
  std::string category;  // Ignored unless it is one of kCategories (rules/vocabulary.h).
  std::string summary;
};

// The rules' findings and the claims whose last review accepts them, the most severe first.
std::vector<pb::Finding> accepted_findings(const pb::SummarizeTask& task);

// Everything but the score (see policy.h), versions, revision, time and sightings. `usage` is the
// task's, so add the summarizer's own calls to it. A lead whose thread is missing, or came to no
// conclusion, is listed as unread.
pb::Report assemble_report(const pb::SummarizeTask& task,
                           const std::optional<Opinion>& opinion = std::nullopt);

}  // namespace tripod::verdict
