// The Manifest Analyzer: a first look at the app, which decides what the other agents read.
#pragma once

#include "agents/context.h"

namespace tripod::agents {

// Sets the job's agenda: the rules' alerts to review, and the leads that are worth reading. The
// model is asked only if there are more of those than one wave reads. The manifest can talk to it,
// so the ranker's best leads, half of a wave, stay first.
Result<pb::ManifestAnalysis> analyze_manifest(const Context& context, const pb::ManifestTask& task);

}  // namespace tripod::agents
