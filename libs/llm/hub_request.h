// One request to a model hub, for this library's sources only.
#pragma once

#include "llm/transport.h"

namespace tripod::llm {

// Calls `send` until it succeeds or wait_to_retry gives up. The Error starts with `subject`.
inline Result<HttpResponse> ask_hub(std::string_view subject,
                                    const std::function<Result<HttpResponse>()>& send) {
  for (int retries = 0;; ++retries) {
    Result<HttpResponse> response = send();
    if (!response) return fail("{}: {}", subject, response.error().message);
    const int status = response->status;
    if (status / 100 == 2) return response;
    const bool may_pass = status == 0 || status == 429 || status >= 500;
    if (may_pass && wait_to_retry(network(), *response, retries)) continue;
    if (status == 0) return fail("{}: {}", subject, response->body);
    if (status == 404) return fail("{}: the hub has no such model or file", subject);
    // The hub answers for a repository that does not exist as for one that is private.
    if (status == 401 || status == 403) {
      return fail("{}: HTTP {}; check the name, and set HF_TOKEN if the model is gated or private",
                  subject, status);
    }
    return fail("{}: HTTP {}", subject, status);
  }
}

}  // namespace tripod::llm
