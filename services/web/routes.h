// Which function answers which path.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "client/session.h"
#include "web/http.h"

namespace re2 {
class RE2;
}

namespace tripod::web {

class Routes {
 public:
  // Runs on any of the server's threads, with a session that is the request's own and connects on
  // first use. An Error becomes status 500, with its message as plain text.
  using Handler = std::function<Result<Response>(const Request&, client::Session&)>;

  // `pattern` is an RE2 expression for the whole path. The first route that matches is taken.
  // A GET must change nothing, since a link on another site can cause one.
  void get(const std::string& pattern, Handler handler) { add("GET", pattern, std::move(handler)); }
  void post(const std::string& pattern, Handler handler) {
    add("POST", pattern, std::move(handler));
  }
  void add(std::string method, const std::string& pattern, Handler handler);

  // Status 404 or 405 if no route matches.
  Result<Response> answer(Request& request, client::Session& session) const;

 private:
  struct Route {
    std::string method;
    std::shared_ptr<const re2::RE2> pattern;
    Handler handler;
  };

  std::vector<Route> routes_;
};

}  // namespace tripod::web
