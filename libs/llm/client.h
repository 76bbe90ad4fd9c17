// A client for the chat completions API of OpenAI and of the servers that copy it.
#pragma once

#include <chrono>
#include <functional>

#include "llm/chat.h"
#include "llm/http.h"
#include "proto/model.pb.h"

namespace tripod::llm {

struct Transport {
  std::function<Result<HttpResponse>(const HttpRequest&)> post;
  std::function<void(std::chrono::milliseconds)> wait;
};

Transport network();

// Waits as long as `response` asks, or as suits the `retries` so far. False if it is time to give
// up.
bool wait_to_retry(const Transport& transport, const HttpResponse& response, int retries);

// Nothing is loaded or sent before the first request. The Chat is for one thread at a time.
//
// A failure that may pass is tried up to three more times, after Retry-After if that is given. A
// backend that turns down `max_tokens`, `temperature` or `json_schema` by name is asked again in
// the form that it takes. The key appears in nothing that is returned.
Chat connect(const pb::ModelSettings& settings, Transport transport = network());

}  // namespace tripod::llm
