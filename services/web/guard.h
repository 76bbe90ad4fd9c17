// Who may ask. A page on another site can make a browser send requests to a loopback port, and can
// point a name of its own at 127.0.0.1; another user of the host can connect to the port.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "web/http.h"

namespace tripod::web {

class Guard {
 public:
  // `hosts` are the names that are accepted beside those of loopback, on any port.
  Guard(std::string token, std::vector<std::string> hosts);

  // Nothing if the request may go on. Otherwise its refusal, or for a GET with ?token= the redirect
  // that trades the token for a cookie. It does not look at the body.
  std::optional<Response> check(const Request& request) const;

  // The parts of check(), for a port that serves no browser.
  std::optional<Response> check_host(const Request& request) const;
  std::optional<Response> check_bearer(const Request& request) const;

 private:
  Response log_in(const Request& request) const;
  bool has_cookie(const Request& request) const;

  std::string token_;
  std::vector<std::string> hosts_;
  // Browsers share cookies among a host's ports, so each token has a cookie of its own.
  std::string cookie_name_;
  std::string cookie_value_;
};

}  // namespace tripod::web
