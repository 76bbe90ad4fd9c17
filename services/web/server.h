// HTTP/1.1 on a socket that is already listening, through cpp-httplib.
#pragma once

#include <functional>
#include <optional>

#include "base/file.h"
#include "web/http.h"

namespace tripod::web {

// Both are called on many threads.
struct Site {
  // Sees a request before its body is read, and answers it if it is not to go on.
  std::function<std::optional<Response>(const Request&)> admit;
  std::function<Response(Request&)> answer;
};

// Returns only if the socket fails. A body may hold 4 MiB.
Result<> serve(UniqueFd listener, const Site& site);

}  // namespace tripod::web
