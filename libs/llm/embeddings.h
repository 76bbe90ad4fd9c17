// Dense vectors from a server that speaks OpenAI's embeddings API.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "proto/model.pb.h"

namespace tripod::llm {

using Vectors = std::vector<std::vector<float>>;

// Tells one endpoint and model from another. Empty if `settings` name no endpoint.
std::string embedder_name(const pb::ModelSettings& settings);

// One vector for each text, all of one length. The key is sent only if the endpoint is the model's
// own backend.
Result<Vectors> embed(const pb::ModelSettings& settings, const std::vector<std::string>& texts);

}  // namespace tripod::llm
