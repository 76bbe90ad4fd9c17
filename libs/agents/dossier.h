// An Explorer's first message.
#pragma once

#include <string>

#include "agents/context.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// The lead's techniques, flows, calls, routes and code; the techniques join the thread's
// `retrieved`. It holds no hash, signer, file name, label or score, so the same code in another app
// gives the same text. For a question: the manifest, the findings and the nearest sensitive calls.
Result<std::string> write_dossier(const Context& context, const knowledge::Retriever& retriever,
                                  pb::ExploreTask& task);

}  // namespace tripod::agents
