#include "coordinator/operations.h"

#include "bus/socket.h"
#include "coordinator/metrics.h"
#include "proto/monitoring.pb.h"
#include "proto/queue.pb.h"

namespace tripod::coordinator {
namespace {

pb::Health judge(const pb::QueueState& queue, const pb::WebhookStatus& webhook) {
  pb::Health health;
  if (queue.draining()) health.add_problems("it is stopping");
  if (queue.disk_full()) health.add_problems("the disk is full, or down to its reserve");
  health.set_ready(health.problems().empty());
  *health.mutable_warnings() = queue.pauses();
  if (!webhook.failure().empty()) {
    health.add_warnings(fmt::format("{} events wait for {}: {}", webhook.waiting(),
                                    webhook.receiver(), webhook.failure()));
  }
  health.set_version(std::string(bus::version()));
  return health;
}

}  // namespace

Result<> open_operations(const Office& office) {
  const std::shared_ptr<Webhook> webhook = TRIPOD_TRY(Webhook::open(office));
  const auto metrics = std::make_shared<Metrics>(office);
  office.store.watch_reports([metrics](store::Batch& batch, const store::ReportChange& change) {
    return metrics->notice(batch, change);
  });
  office.clients.serve<pb::MetricsRequest>([metrics, webhook](const auto&) -> Result<pb::Metrics> {
    pb::Metrics reply;
    reply.set_text(TRIPOD_TRY(metrics->text(TRIPOD_TRY(webhook->status()))));
    return reply;
  });
  office.clients.serve<pb::HealthRequest>(
      [office, metrics, webhook](const auto&) -> Result<pb::Health> {
        pb::Health health = judge(office.queue(), TRIPOD_TRY(webhook->status()));
        const auto uptime = std::chrono::system_clock::now() - metrics->started();
        health.set_uptime_seconds(std::chrono::floor<std::chrono::seconds>(uptime).count());
        return health;
      });
  return open_web(office);
}

}  // namespace tripod::coordinator
