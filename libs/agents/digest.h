// What the Summarizer's model is shown.
#pragma once

#include <string>

#include "proto/task.pb.h"

namespace tripod::agents {

// The accepted findings and the Bundle's main facts, in about `max_bytes` at most. It leaves out
// severities and categories, from which the other opinions could be read, and techniques.
// `hide_indicators` also leaves out the lists of indicators, of tampering and of capabilities.
std::string write_digest(const pb::SummarizeTask& task, std::size_t max_bytes,
                         bool hide_indicators = false);

}  // namespace tripod::agents
