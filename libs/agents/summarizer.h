// The Summarizer: turns a job's findings into its Report.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// Asks the model only for `model_reviewed`, and only if a rule alerts or a lead was read. It asks
// for a label, a category and a summary, which libs/verdict guards.
Result<pb::Report> summarize(const Context& context, const pb::SummarizeTask& task);

}  // namespace tripod::agents
