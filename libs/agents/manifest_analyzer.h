// The Manifest Analyzer: a first look at the app, which decides the order of its leads.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// `lead_order` is always a permutation, and the ranker's own if the model gives no usable reply.
// The manifest can talk to the model, so the ranker's best leads, half of `max_leads`, stay among
// those that will be read. An app with no leads costs no call.
Result<pb::ManifestAnalysis> analyze_manifest(const Context& context, const pb::ManifestTask& task);

}  // namespace tripod::agents
