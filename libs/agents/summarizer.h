// The Summarizer: turns a job's findings into its Report.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// Asks the model only for `model_reviewed`, and then for a label, a category and a summary, which
// libs/verdict guards. A reply that could not be used, here or in a thread, is a coverage gap.
Result<pb::Report> summarize(const Context& context, const pb::SummarizeTask& task);

}  // namespace tripod::agents
