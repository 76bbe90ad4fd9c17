// Which code deserves a model's attention first, and what the app can do.
#pragma once

#include <string>
#include <vector>

#include "proto/task.pb.h"
#include "rules/catalogue.h"

namespace tripod::rules {

inline constexpr std::size_t kMaxLeads = 32;
inline constexpr std::size_t kMaxMethodsInLead = 6;

// Reachable methods with sensitive calls or strings, in `bundle` and its children, merged by
// behaviour, the best first. Flows and triggers that need no user raise a rank; library code
// lowers it.
std::vector<pb::Lead> rank_leads(const pb::Bundle& bundle, const Catalogue& catalogue);

// The summaries of what the app's own reachable code can do, the weightiest first.
std::vector<std::string> own_capabilities(const pb::Bundle& bundle, const Catalogue& catalogue);

}  // namespace tripod::rules
