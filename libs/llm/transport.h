// The network and the clock, which tests replace, and how long to wait before trying again.
#pragma once

#include <chrono>
#include <functional>

#include "llm/http.h"

namespace tripod::llm {

struct Transport {
  std::function<Result<HttpResponse>(const HttpRequest&)> post;
  std::function<Result<HttpResponse>(const HttpRequest&)> get;
  std::function<void(std::chrono::milliseconds)> wait;
};

Transport network();

// What retry-after-ms or Retry-After asks for, up to a day. 0 if there is neither.
std::chrono::milliseconds wait_asked_by(const HttpResponse& response);

// Waits as long as `response` asks, or as suits the `retries` so far. False if it is time to give
// up: after three retries, after a timeout, or if it asks for more than a minute.
bool wait_to_retry(const Transport& transport, const HttpResponse& response, int retries);

}  // namespace tripod::llm
