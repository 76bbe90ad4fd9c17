// The Reviewer: decides whether an Explorer's claim counts.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// Adds the verifier's review and, only if that accepts, a model's. The model sees the claim and the
// cited code, and nothing of the Explorer's transcript. Once the claim has gone back
// `max_revisions` times, `revise` becomes `reject`. A rule's finding gets only the model's review.
// Unless it is sent back, the thread has then ended (ending.h).
Result<pb::Thread> review(const Context& context, pb::Thread thread);

}  // namespace tripod::agents
