// What a finished thread comes to.
#pragma once

#include <string_view>

#include "proto/task.pb.h"

namespace tripod::verdict {

inline constexpr std::string_view kVerifier = "verifier";

// Whether an ablation leaves `part` out. A single agent has no Reviewer either.
bool lacks(const pb::ModelSettings& model, pb::ModelSettings::Part part);

pb::Reading::Outcome outcome_of(const pb::Thread& thread);
inline bool is_accepted(const pb::Thread& thread) {
  return outcome_of(thread) == pb::Reading::accepted;
}

// An Explorer's claim as a report keeps it, with its reviews. Of one that was not accepted, only
// the title and the author.
pb::Finding finding_of(const pb::Thread& thread);

// The question (or failing that the lead's title), the answer, the outcome and the finding.
pb::Exchange exchange_of(const pb::Thread& thread);

}  // namespace tripod::verdict
