// The Explorer: reads one lead and proposes what its code does.
#pragma once

#include "agents/context.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// Starts from a dossier, or after `revise` goes on from the transcript with that feedback. The
// thread comes back with an unverified claim, or with none: the code is ordinary, the claim was
// withdrawn, or a last review with no decision says that the model gave no usable reply.
Result<pb::Thread> explore(const Context& context, const knowledge::Retriever& retriever,
                           pb::Thread thread);

}  // namespace tripod::agents
