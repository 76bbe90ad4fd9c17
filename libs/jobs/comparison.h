// What rescoring did to a sample.
#pragma once

#include <set>
#include <string>

#include "jobs/allowances.h"

namespace tripod::jobs {

// The part of a report that is compared, as its readers see it.
struct Outcome {
  pb::Verdict verdict;
  std::multiset<std::string> findings;
  std::uint32_t revision = 0;
};

Outcome outcome_of(const pb::Report& stored, const Allowances& allowances);

// Adds the sample to `rescoring`: as changed if a label, the category, the score or the list of
// findings differs, and otherwise to the count of the unchanged.
void compare(const pb::Listing& sample, const Outcome& before, const Outcome& after,
             pb::Rescoring& rescoring);

}  // namespace tripod::jobs
