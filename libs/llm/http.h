// HTTP through libcurl.
#pragma once

#include <chrono>
#include <string>

#include "base/result.h"

namespace tripod::llm {

struct HttpRequest {
  std::string url;
  std::string bearer_token;  // Not sent if empty.
  std::string json;
  std::chrono::seconds timeout{};
};

struct HttpResponse {
  int status = 0;    // 0 if the connection failed or broke, which may pass.
  std::string body;  // With no status: the cause.
  std::chrono::seconds retry_after{};
};

// Speaks only HTTP and HTTPS, and follows no redirect. An Error is a failure that trying again at
// once would not mend: a bad URL or certificate, the timeout, a reply past 4 MiB.
//
// libcurl is loaded by the first call. It brings thirty other libraries, which a summarizer that
// has no model to ask would otherwise load on every scan.
Result<HttpResponse> post(const HttpRequest& request);

// The body at `url`. It follows a few redirects, but none from HTTPS to HTTP.
Result<std::string> download(const std::string& url, std::size_t max_bytes);

}  // namespace tripod::llm
