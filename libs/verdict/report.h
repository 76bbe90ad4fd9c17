// From verified findings to the Report. Pure: the same task and opinion give the same bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/task.pb.h"

namespace tripod::verdict {

// A model's direct answer. It is only advice until the guards have passed it.
struct Opinion {
  pb::Verdict::Label label = pb::Verdict::no_label;
  std::string category;  // Ignored unless it is one of kCategories (rules/vocabulary.h).
  std::string summary;
};

// The rules' findings and the claims whose last review accepts them, the most severe first.
std::vector<pb::Finding> accepted_findings(const pb::SummarizeTask& task);

// Everything but the score (see policy.h), versions, revision, time and sightings. `usage` is the
// task's, so add the summarizer's own calls to it. A lead with no thread in the task is listed as
// unread.
pb::Report assemble_report(const pb::SummarizeTask& task,
                           const std::optional<Opinion>& opinion = std::nullopt);

}  // namespace tripod::verdict
