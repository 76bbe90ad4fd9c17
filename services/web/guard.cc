#include "web/guard.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>

#include <algorithm>

#include "base/hash.h"
#include "base/lower_case.h"
#include "base/split.h"

namespace tripod::web {
namespace {

// Takes a time that tells nothing of either.
bool is_same_secret(std::string_view given, std::string_view wanted) {
  const std::string a = sha256(as_bytes(given));
  const std::string b = sha256(as_bytes(wanted));
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::string without_port(std::string_view host) {
  const std::size_t end = host.find_last_not_of("0123456789");
  return lower_case(end != std::string_view::npos && host[end] == ':' ? host.substr(0, end) : host);
}

bool is_loopback(const std::string& name) {
  if (name == "localhost" || name == "[::1]") return true;
  in_addr address{};
  return inet_pton(AF_INET, name.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127;
}

bool is_own_origin(const Request& request) {
  const std::string origin = lower_case(request.header("origin"));
  const std::string host = lower_case(request.header("host"));
  return origin == "http://" + host || origin == "https://" + host;
}

// Another site may link to a page, and may do nothing else with it.
bool is_foreign(const Request& request) {
  if (request.headers.contains("origin")) return !is_own_origin(request);
  const std::string site = request.header("sec-fetch-site");
  return (site == "cross-site" || site == "same-site") &&
         request.header("sec-fetch-dest") != "document";
}

Response unauthorized() {
  Response refusal =
      plain_text(401,
                 "This needs Tripod's token. Open the link that 'tripod web' prints, "
                 "or send the header 'Authorization: Bearer TOKEN'.");
  refusal.headers["WWW-Authenticate"] = "Bearer";
  return refusal;
}

// Never another site's address, as //host and /\host are to a browser.
std::string without_token(std::string_view target) {
  const std::size_t mark = std::min(target.find('?'), target.size());
  std::string kept(target.substr(0, mark));
  const bool is_plain =
      std::ranges::all_of(target, [](char c) { return c > ' ' && c <= '~' && c != '\\'; });
  if (!is_plain || !kept.starts_with('/') || kept.starts_with("//")) return "/";
  char separator = '?';
  for (const std::string_view pair : split(target.substr(std::min(mark + 1, target.size())), '&')) {
    if (pair.empty() || pair.starts_with("token=")) continue;
    kept += std::exchange(separator, '&');
    kept += pair;
  }
  return kept;
}

}  // namespace

Guard::Guard(std::string token, std::vector<std::string> hosts)
    : token_(std::move(token)),
      hosts_(std::move(hosts)),
      cookie_name_("tripod_" + sha256(as_bytes("name " + token_)).substr(0, 8)),
      cookie_value_(sha256(as_bytes("value " + token_))) {
  for (std::string& host : hosts_) host = without_port(host);
}

std::optional<Response> Guard::check(const Request& request) const {
  if (auto refusal = check_host(request)) return refusal;
  if (is_foreign(request)) return plain_text(403, "Requests from other sites are refused.");
  if (request.method == "GET" && request.parameters.contains("token")) return log_in(request);
  if (!has_cookie(request)) return check_bearer(request);
  if (request.method != "GET" && !is_own_origin(request)) {
    return plain_text(403, "A change needs an Origin header, or the token as a Bearer.");
  }
  return std::nullopt;
}

std::optional<Response> Guard::check_host(const Request& request) const {
  const std::string name = without_port(request.header("host"));
  if (is_loopback(name) || std::ranges::find(hosts_, name) != hosts_.end()) return std::nullopt;
  return plain_text(403, "Tripod is not served under this name. Add it to web.hosts if it is.");
}

std::optional<Response> Guard::check_bearer(const Request& request) const {
  constexpr std::string_view kScheme = "bearer ";
  const std::string given = request.header("authorization");
  if (lower_case(given).starts_with(kScheme) &&
      is_same_secret(given.substr(kScheme.size()), token_)) {
    return std::nullopt;
  }
  return unauthorized();
}

Response Guard::log_in(const Request& request) const {
  if (!is_same_secret(request.parameter("token"), token_)) return unauthorized();
  Response response = redirect(without_token(request.target));
  const bool is_tls = request.header("x-forwarded-proto") == "https";
  response.headers["Set-Cookie"] = cookie_name_ + "=" + cookie_value_ +
                                   "; Path=/; HttpOnly; SameSite=Lax" + (is_tls ? "; Secure" : "");
  return response;
}

bool Guard::has_cookie(const Request& request) const {
  const std::string cookies = request.header("cookie");
  const std::string wanted = cookie_name_ + "=" + cookie_value_;
  return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
    return is_same_secret(cookie.substr(cookie.starts_with(' ') ? 1 : 0), wanted);
  });
}

}  // namespace tripod::web
