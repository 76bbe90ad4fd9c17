#include "web/server.h"

#include <httplib.h>

#include "base/lower_case.h"

namespace tripod::web {
namespace {

constexpr std::size_t kMaxBodyBytes = std::size_t{4} << 20;
// A browser opens up to six connections that it may leave silent, and each holds a thread.
constexpr std::size_t kThreads = 24;

class Server : public httplib::Server {
 public:
  explicit Server(int listener) { svr_sock_ = listener; }
};

Request convert(const httplib::Request& raw) {
  Request request{.method = raw.method == "HEAD" ? "GET" : raw.method,
                  .path = raw.path,
                  .target = raw.target,
                  .parameters = raw.params};
  for (const auto& [name, value] : raw.headers) {
    const auto [place, is_new] = request.headers.emplace(lower_case(name), value);
    if (!is_new) place->second += ", " + value;
  }
  return request;
}

void send(Response response, httplib::Response& raw) {
  raw.status = response.status;
  raw.body = std::move(response.body);
  if (!raw.body.empty()) raw.set_header("Content-Type", response.type);
  for (const auto& [name, value] : response.headers) {
    raw.headers.erase(name);
    raw.set_header(name, value);
  }
}

// The library's own limit does not hold for a body that is chunked or compressed.
std::optional<Response> read_body(const httplib::ContentReader& read, Request& request) {
  const std::string type = lower_case(request.header("content-type"));
  if (type.starts_with("multipart/")) return plain_text(415, "Send a plain form, or JSON.");
  if (!request.headers.contains("content-length") &&
      !request.headers.contains("transfer-encoding")) {
    return std::nullopt;
  }
  bool fits = true;
  const bool whole = read([&](const char* bytes, std::size_t size) {
    fits = fits && size <= kMaxBodyBytes - request.body.size();
    if (fits) request.body.append(bytes, size);
    return fits;
  });
  if (!fits) return plain_text(413, "The body is larger than 4 MiB.");
  if (!whole) return plain_text(400, "The body is cut short or badly encoded.");
  if (type.starts_with("application/x-www-form-urlencoded")) {
    httplib::detail::parse_query_text(request.body, request.parameters);
  }
  return std::nullopt;
}

}  // namespace

Result<> serve(UniqueFd listener, const Site& site) {
  using Handled = httplib::Server::HandlerResponse;
  Server server(listener.get());
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // On a connection that stayed open, the body of a refused request would be read as the next.
  server.set_keep_alive_max_count(1);
  server.set_default_headers({
      {"Content-Security-Policy",
       "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
       "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
      {"X-Frame-Options", "DENY"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"Cache-Control", "no-store"},
  });

  server.set_pre_routing_handler([&](const httplib::Request& raw, httplib::Response& out) {
    // The library has no switch for ranges, nor for Brotli, which takes it seconds a megabyte.
    auto& owned = const_cast<httplib::Request&>(raw);
    owned.ranges.clear();
    owned.headers.erase("Accept-Encoding");
    Request request = convert(raw);
    std::optional<Response> refusal = site.admit(request);
    if (!refusal && request.method == "POST") return Handled::Unhandled;
    send(refusal ? *std::move(refusal) : site.answer(request), out);
    return Handled::Handled;
  });
  server.Post(".*", [&](const httplib::Request& raw, httplib::Response& out,
                        const httplib::ContentReader& read) {
    Request request = convert(raw);
    std::optional<Response> refusal = read_body(read, request);
    send(refusal ? *std::move(refusal) : site.answer(request), out);
  });
  server.listen_after_bind();
  return fail_errno("cannot accept connections");
}

}  // namespace tripod::web
