// Retrieval among the few techniques of ATT&CK Enterprise that Tripod knows.
#pragma once

#include <vector>

#include "knowledge/techniques.h"

namespace tripod::knowledge {

// The best first: those whose capabilities `query` names, and then those that share its words.
std::vector<const pb::TechniqueEntry*> search_enterprise(const Techniques& techniques,
                                                         std::string_view query);

}  // namespace tripod::knowledge
