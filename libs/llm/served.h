// Finding out what stands behind a URL. llama-server takes any name for its model, and an Ollama
// tag moves, so a name alone cannot say whether a recorded answer is this model's.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "proto/model.pb.h"

namespace tripod::llm {

struct Served {
  pb::ModelSettings::Backend backend = pb::ModelSettings::generic;
  // Changes with the weights, as far as the backend shows. For a hosted model it is the name.
  std::string identity;
  std::uint32_t context_tokens = 0;  // Of one request. 0 if the backend does not say.
};

// The body at a URL of the backend's, or empty if it has none.
using Look = std::function<std::string(const std::string& url)>;

Served find_served(const pb::ModelSettings& settings, const Look& look);

// The context that Ollama has given the model. 0 until it has loaded it.
std::uint32_t ollama_context(const pb::ModelSettings& settings, const Look& look);

}  // namespace tripod::llm
