#include "web/monitoring.h"

#include "proto/monitoring.pb.h"

namespace tripod::web {
namespace {

constexpr int kUnavailable = 503;

Result<Response> probe(const Request& request, client::Session& session) {
  const Result<pb::Health> health = session.ask<pb::Health>(pb::HealthRequest());
  if (!health) return plain_text(kUnavailable, "tripodd does not answer");
  if (request.path == "/healthz" || health->ready()) return plain_text(200, "ok");
  return plain_text(kUnavailable, "not ready; 'tripod health' says why");
}

Result<Response> metrics(const Request& /*request*/, client::Session& session) {
  return Response{.type = "text/plain; version=0.0.4; charset=utf-8",
                  .body = TRIPOD_TRY(session.ask<pb::Metrics>(pb::MetricsRequest())).text()};
}

}  // namespace

void add_monitoring(Routes& routes) {
  routes.get("/healthz|/readyz", probe);
  routes.get("/metrics", metrics);
}

bool is_probe(const Request& request) {
  return request.method == "GET" && (request.path == "/healthz" || request.path == "/readyz");
}

}  // namespace tripod::web
