// Counting tokens and money.
#pragma once

#include <optional>

#include "proto/model.pb.h"
#include "proto/report.pb.h"

namespace tripod::llm {

// The counts are a backend's word, so they stop at their maximum rather than wrap.
void add_usage(pb::Usage& total, const pb::Usage& more);

// Of the tokens that were paid for. Nothing if `prices` has none.
std::optional<double> cost_of(const pb::Usage& usage, const pb::ModelSettings& prices);

// `settings` without those that cannot change an analysis: the key, prices, limits on time and on
// the day, and the use of recorded calls.
pb::ModelSettings analysis_profile(pb::ModelSettings settings);

}  // namespace tripod::llm
