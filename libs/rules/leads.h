// Which code deserves a model's attention first, and what the app can do.
#pragma once

#include <string>
#include <vector>

#include "proto/task.pb.h"
#include "rules/catalogue.h"

namespace tripod::rules {

inline constexpr std::size_t kMaxLeads = 32;
inline constexpr std::size_t kMaxMethodsInLead = 6;

// Reachable methods with sensitive calls or strings, or that use the network unattended, in
// `bundle` and its children, merged by behaviour, the best first. Flows and triggers that need no
// user raise a rank. It is lowered for library code, for code that an alert among `findings`
// already explains, and for each better lead of the same behaviour.
std::vector<pb::Lead> rank_leads(
    const pb::Bundle& bundle, const Catalogue& catalogue,
    const google::protobuf::RepeatedPtrField<pb::Finding>& findings = {});

// Malaika's ranking: a lead for each reachable method, by its count of sensitive calls and strings.
std::vector<pb::Lead> rank_by_count(const pb::Bundle& bundle);

// Adds to `lead` the facts and flows of the methods that `claim` cites.
void widen_lead(const pb::Bundle& bundle, const pb::Finding& claim, pb::Lead& lead);

// The summaries of what the app's own reachable code can do, the weightiest first.
std::vector<std::string> own_capabilities(const pb::Bundle& bundle, const Catalogue& catalogue);

}  // namespace tripod::rules
