// HTTP through libcurl.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/result.h"

namespace tripod::llm {

struct HttpRequest {
  std::string url;
  std::string bearer_token;  // Not sent if empty, nor to another host after a redirect.
  std::string json;
  std::chrono::seconds timeout{};    // 0: for as long as bytes keep coming.
  std::vector<std::string> headers;  // Whole lines.
};

struct HttpResponse {
  int status = 0;    // 0 if the connection failed, broke or timed out, which may pass.
  std::string body;  // With no status: the cause.
  std::chrono::seconds retry_after{};
  // By name in lower case. Those of a redirect stay unless a later response repeats them.
  std::map<std::string, std::string> headers;
  bool timed_out = false;

  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

// These speak only HTTP and HTTPS. An Error is a failure that trying again would not mend: a bad
// URL or certificate, a reply past 4 MiB.
//
// libcurl is loaded by the first call. It brings thirty other libraries, which a summarizer that
// has no model to ask would otherwise load on every scan.
Result<HttpResponse> post(const HttpRequest& request);
Result<HttpResponse> get(const HttpRequest& request);

// Unlike those two, the rest follow a few redirects, but none from HTTPS to HTTP.
Result<HttpResponse> head(const HttpRequest& request);

// Gives `take` the body of a success piece by piece, with its status. Its Error ends the transfer.
using TakeBytes = std::function<Result<>(int status, std::string_view bytes)>;
Result<HttpResponse> stream(const HttpRequest& request, const TakeBytes& take);

// The body at `url`.
Result<std::string> download(const std::string& url, std::size_t max_bytes);

}  // namespace tripod::llm
