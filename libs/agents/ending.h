// The end of a thread, after which all that it says is fit for a report.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// Takes out what was never verified: the words of a claim that the verifier did not pass, the
// verifier's feedback, which repeats them, and any mention of a technique that was not accepted.
void end_thread(const Context& context, pb::Thread& thread);

// For a reply that could not be used, which is kept as a review with no decision. The claim goes,
// unless it is a rule's.
void end_unanswered(std::string_view role, const Context& context, const llm::Reply& reply,
                    pb::Thread& thread);

}  // namespace tripod::agents
