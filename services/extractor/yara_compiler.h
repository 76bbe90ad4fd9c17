// Compiling YARA rules and reading their meta, inside the sandbox.
#pragma once

#include <yara.h>

#include <memory>

#include "base/result.h"
#include "proto/extractor.pb.h"

namespace tripod::extractor {

using CompiledRules = std::unique_ptr<YR_RULES, int (*)(YR_RULES*)>;

// Each source has a namespace of its own, unless another includes it. The result holds the compiled
// rules, and a match with no file for each rule that is not private.
Result<pb::YaraResult> compile_sources(const pb::ChildSetup& setup);

// The reverse of compile_sources.
Result<CompiledRules> load_compiled(std::string_view compiled);

// A match of `rule`, but for its file and strings. An error if its meta cannot be used.
Result<pb::YaraMatch> describe(const YR_RULE& rule);

}  // namespace tripod::extractor
