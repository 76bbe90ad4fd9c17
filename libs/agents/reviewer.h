// The Reviewer: decides whether an Explorer's claim counts.
#pragma once

#include "agents/context.h"
#include "agents/excerpts.h"

namespace tripod::agents {

// Adds the verifier's review and, only if that accepts, a model's. The model sees the claim and the
// cited code, and nothing of the Explorer's transcript. Once the claim has gone back
// `max_revisions` times, `revise` becomes `reject`. A rule's finding gets only the model's review.
// Unless it is sent back, the thread has then ended (ending.h).
Result<pb::Thread> review(const Context& context, pb::Thread thread);

// The parts of a prompt about `claim`: its code, its words and citations, and its flows and routes.
Excerpts code_of(const pb::Finding& claim);
llm::Fence statement_of(const pb::Finding& claim, std::size_t max_bytes);
llm::Fence paths_of(const pb::Finding& claim, std::size_t max_bytes);

}  // namespace tripod::agents
