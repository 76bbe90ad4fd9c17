// The llama-server that tripodd runs.
#pragma once

#include <string>

#include "base/result.h"
#include "proto/transcript.pb.h"

namespace tripod::llm {

// The path of its program. The Error says how to install it.
Result<std::string> find_llama_server(const pb::LocalModelSettings& settings);

// `settings` for reaching it.
pb::ModelSettings at_endpoint(pb::ModelSettings settings, const pb::LocalEndpoint& endpoint);

}  // namespace tripod::llm
