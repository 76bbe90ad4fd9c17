// tripod-web: serves HTTP on the sockets that tripodd hands it, as a client of that daemon.
#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/text.h"
#include "bus/launch.h"
#include "coordinator/log.h"
#include "proto/monitoring.pb.h"
#include "web/guard.h"
#include "web/monitoring.h"
#include "web/pages.h"
#include "web/server.h"

namespace tripod::web {
namespace {

constexpr int kPagesFd = 3;
constexpr int kMetricsFd = 4;

using Admit = decltype(Site::admit);

class Web {
 public:
  explicit Web(const pb::WebStart& start)
      : start_(start), own_(start.settings().web()), log_(start.settings().log(), "tripod-web") {}

  [[noreturn]] void serve_pages() const {
    Routes routes;
    add_monitoring(routes);
    add_pages(routes);
    const Guard guard = guard_with(own_.token());
    run(kPagesFd, routes, [&](const Request& request) {
      return is_probe(request) ? guard.check_host(request) : guard.check(request);
    });
  }

  [[noreturn]] void serve_metrics() const {
    Routes routes;
    add_monitoring(routes);
    const Guard guard = guard_with(own_.metrics_token());
    run(kMetricsFd, routes, [&](const Request& request) -> std::optional<Response> {
      // Off loopback, probes and scrapers come under whatever address the host has.
      auto refusal = start_.metrics_on_loopback() ? guard.check_host(request) : std::nullopt;
      if (refusal || is_probe(request) || own_.metrics_token().empty()) return refusal;
      return guard.check_bearer(request);
    });
  }

 private:
  Guard guard_with(const std::string& token) const {
    return {token, {own_.hosts().begin(), own_.hosts().end()}};
  }

  [[noreturn]] void run(int fd, const Routes& routes, const Admit& admit) const {
    const Result<> served =
        serve(UniqueFd(fd), {admit, [&](Request& request) { return answer(routes, request); }});
    log_.warn("{}", served.error().message);
    std::_Exit(client::kExitError);
  }

  Response answer(const Routes& routes, Request& request) const {
    client::Output output({});
    client::Session session(start_.settings(), output, bus::Launch::kNever);
    Result<Response> response = routes.answer(request, session);
    if (response) return *std::move(response);
    log_.event("request_failed", {{"path", request.path}})
        .warn("{} {}: {}", request.method, request.path, response.error().message);
    return plain_text(500, printable(response.error().message));
  }

  const pb::WebStart& start_;
  const pb::WebSettings& own_;
  coordinator::Log log_;
};

int run(int argc, char** argv) {
  pb::WebStart start;
  if (!bus::was_launched(argc, argv, start)) {
    fmt::print(stderr, "tripod-web is started by tripodd: set web.listen or web.metrics_listen\n");
    return client::kExitError;
  }
  if (!bus::die_with(start.daemon_pid())) return 0;
  std::signal(SIGPIPE, SIG_IGN);
  const Web web(start);
  const pb::WebSettings& own = start.settings().web();
  if (own.listen().empty()) web.serve_metrics();
  std::thread metrics;
  if (!own.metrics_listen().empty()) metrics = std::thread([&] { web.serve_metrics(); });
  web.serve_pages();
}

}  // namespace
}  // namespace tripod::web

int main(int argc, char** argv) { return tripod::web::run(argc, argv); }
