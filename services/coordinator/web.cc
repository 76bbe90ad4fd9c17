// Opens the HTTP ports, and keeps tripod-web serving them. They stay open while it restarts.
#include <unistd.h>

#include "bus/launch.h"
#include "coordinator/operations.h"
#include "proto/monitoring.pb.h"
#include "web/listener.h"
#include "web/token.h"

namespace tripod::coordinator {
namespace {

using web::Listener;
using web::Reach;

Result<Listener> open_port(std::string_view key, const std::string& address, Reach reach) {
  if (address.empty()) return Listener();
  Result<Listener> listener = web::listen_at(address, reach);
  if (!listener) return fail("{} is '{}': {}", key, address, listener.error().message);
  return listener;
}

struct Web {
  Listener pages;
  Listener metrics;
  pb::WebStart start;
};

Result<Web> prepare(const pb::Settings& settings) {
  Web web{
      TRIPOD_TRY(open_port("web.listen", settings.web().listen(), Reach::kLoopback)),
      TRIPOD_TRY(open_port("web.metrics_listen", settings.web().metrics_listen(), Reach::kAny))};
  web.start.set_daemon_pid(getpid());
  web.start.set_metrics_on_loopback(web.metrics.on_loopback);
  *web.start.mutable_settings() = bus::without_secrets(settings);
  pb::WebSettings& own = *web.start.mutable_settings()->mutable_web() = settings.web();
  if (!own.metrics_token().empty()) {
    TRIPOD_TRY(web::check_token("web.metrics_token", own.metrics_token()));
  }
  if (web.pages.socket) own.set_token(TRIPOD_TRY(web::page_token(settings)));
  return web;
}

}  // namespace

Result<> open_web(const Office& office) {
  const auto web =
      std::make_shared<const Web>(office.automatic ? Web() : TRIPOD_TRY(prepare(office.settings)));
  office.clients.serve<pb::WebLinkRequest>([web](const auto&) -> Result<pb::WebLink> {
    if (!web->pages.socket) {
      return fail("the running tripodd has no web.listen");
    }
    pb::WebLink link;
    link.set_url("http://" + web->pages.address + "/");
    link.set_token(web->start.settings().web().token());
    return link;
  });
  if (web->pages.socket) {
    office.log.event("listening", {{"for", "pages"}, {"address", web->pages.address}})
        .info("the web page is at http://{}/; 'tripod web' prints a link with its token",
              web->pages.address);
  }
  if (web->metrics.socket) {
    office.log.event("listening", {{"for", "metrics"}, {"address", web->metrics.address}})
        .info("metrics are at http://{}/metrics", web->metrics.address);
  }
  if (!web->pages.socket && !web->metrics.socket) return {};
  office.companions.keep("tripod-web", [web] {
    return bus::launch(
        "tripod-web", web->start,
        {STDERR_FILENO, STDERR_FILENO, web->pages.socket.get(), web->metrics.socket.get()});
  });
  return {};
}

}  // namespace tripod::coordinator
