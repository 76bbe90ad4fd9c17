// The Explorer: reads one lead, or looks into an analyst's question, and proposes what its code
// does.
#pragma once

#include "agents/context.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// Starts from a dossier, or after `revise` goes on from the transcript with that feedback. The
// thread comes back with an unverified claim and no further review, or else has ended (ending.h).
Result<pb::Thread> explore(const Context& context, const knowledge::Retriever& retriever,
                           pb::ExploreTask task);

// How a model writes an Evidence, and a Finding.
llm::Schema citation_schema();
llm::Schema claim_schema();

}  // namespace tripod::agents
