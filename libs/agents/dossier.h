// An Explorer's first message.
#pragma once

#include <string>

#include "agents/context.h"
#include "knowledge/retriever.h"

namespace tripod::agents {

// The lead's techniques, flows, calls, routes and code; the techniques join thread.retrieved. It
// holds no hash, file name, label or score, so the same code in another app gives the same text.
Result<std::string> write_dossier(const Context& context, const knowledge::Retriever& retriever,
                                  pb::Thread& thread);

}  // namespace tripod::agents
