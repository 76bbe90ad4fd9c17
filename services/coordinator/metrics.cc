#include "coordinator/metrics.h"

#include <google/protobuf/util/time_util.h>
#include <unistd.h>

#include "base/split.h"
#include "bus/socket.h"
#include "jobs/transcripts.h"
#include "proto/queue.pb.h"
#include "store/disk.h"
#include "store/index.h"

namespace tripod::coordinator {
namespace {

using Values = std::map<std::string, double>;

double unix_seconds(std::chrono::system_clock::time_point time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

// Of a store::timestamp(); 0 for none.
double age_in_seconds(const std::string& timestamp) {
  google::protobuf::Timestamp parsed;
  if (!google::protobuf::util::TimeUtil::FromString(timestamp, &parsed)) return 0;
  const double then = static_cast<double>(parsed.seconds()) + (parsed.nanos() / 1e9);
  return std::max(0.0, unix_seconds(std::chrono::system_clock::now()) - then);
}

// A message's named counts.
Values counts(const google::protobuf::Message& message, std::initializer_list<const char*> names) {
  Values values;
  for (const char* name : names) {
    const auto* field = message.GetDescriptor()->FindFieldByName(name);
    values[name] = message.GetReflection()->GetUInt64(message, field);
  }
  return values;
}

void add_queue(const pb::QueueState& queue, Exposition& out) {
  Values queued, running, paused, workers;
  // A lane of the model exists only while it has work.
  for (const char* lane : {"extract", "unpack", "rank", "report", "model"}) {
    queued[lane] = running[lane] = paused[lane] = 0;
  }
  for (const pb::QueueState::Lane& lane : queue.lanes()) {
    queued[lane.name()] += lane.queued();
    running[lane.name()] += lane.running();
    paused[lane.name()] = paused[lane.name()] != 0 || !lane.paused().empty() ? 1 : 0;
  }
  for (const pb::QueueState::Worker& worker : queue.workers()) ++workers[worker.stage()];
  out.add("tripod_tasks_queued", "Tasks that wait for a worker.", "lane", queued);
  out.add("tripod_tasks_running", "Tasks that a worker holds.", "lane", running);
  out.add("tripod_lane_paused", "1 while a lane's work stands still.", "lane", paused);
  out.add("tripod_tasks_total", "Tasks that have ended.", "result",
          {{"done", queue.tasks_done()}, {"failed", queue.tasks_failed()}});
  out.add("tripod_workers", "Workers, here and on nodes.", "stage", workers);
  out.add("tripod_workers_lost_total", "Workers that died or went silent.", queue.workers_lost());
  out.add("tripod_nodes", "Other hosts that have joined.", queue.nodes_size());
  out.add("tripod_keys_refused_total", "Joins with an unknown key.", queue.keys_refused());
  out.add("tripod_draining", "1 once tripodd has been told to stop.", queue.draining() ? 1 : 0);
  out.add("tripod_disk_full", "1 while work is paused for space.", queue.disk_full() ? 1 : 0);
}

Result<> add_store(const Office& office, Exposition& out) {
  out.add("tripod_jobs", "Jobs in the store.", "state",
          counts(TRIPOD_TRY(office.store.get(store::kTotals, "")),
                 {"running", "done", "skipped", "failed", "cancelled"}));
  out.add("tripod_reports", "Samples in the store, by their current label.", "label",
          counts(TRIPOD_TRY(office.store.get(store::kCensus, "")),
                 {"benign", "unknown", "suspicious", "malicious"}));
  const pb::Disk disk = TRIPOD_TRY(store::disk_status(office.store, office.settings));
  out.add("tripod_disk_free_bytes", "Free space under the data directory.", disk.free_bytes());
  out.add("tripod_disk_reserve_bytes", "The free space at which intake stops.",
          disk.reserve_bytes());
  if (disk.has_days_left()) {
    out.add("tripod_disk_left_seconds", "Time until the reserve is reached, at the recent rate.",
            disk.days_left() * 24 * 3600);
  }
  const pb::Spending spent = TRIPOD_TRY(jobs::spent_today(office.store));
  out.add("tripod_model_calls_total", "Calls sent to backends. Resets at 00:00 UTC.",
          spent.calls());
  out.add("tripod_model_tokens_total", "Their tokens. Resets at 00:00 UTC.", spent.tokens());
  out.add("tripod_model_cost_total", "Their cost. Resets at 00:00 UTC.", spent.cost());
  return {};
}

void add_process(Exposition& out) {
  out.add("tripod_build_info", "Always 1.", "version", {{std::string(bus::version()), 1}});
  out.add("process_cpu_seconds_total", "CPU time of tripodd, without its workers.",
          static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  const std::string pages = read_file("/proc/self/statm").value_or("");
  const std::string resident(split_once(pages, " ").second);
  out.add("process_resident_memory_bytes", "Memory of tripodd, without its workers.",
          std::strtod(resident.c_str(), nullptr) * getpagesize());
}

}  // namespace

Result<> Metrics::notice(const store::Batch& batch, const store::ReportChange& change) {
  if (change.cause != store::ReportChange::Cause::kAnalysis) return {};
  if (change.before.label() != pb::Verdict::no_label) return {};
  ++first_verdicts_[change.report.verdict().label()];
  const pb::History history =
      TRIPOD_TRY(batch.get(store::kHistories, change.report.sample().sha256()));
  waits_.observe(age_in_seconds(history.last_seen()));
  return {};
}

Result<std::string> Metrics::text(const pb::WebhookStatus& webhook) const {
  Exposition out;
  TRIPOD_TRY(add_store(office_, out));
  add_queue(office_.queue(), out);

  Values verdicts = {{"benign", 0}, {"unknown", 0}, {"suspicious", 0}, {"malicious", 0}};
  for (const auto& [label, count] : first_verdicts_) {
    verdicts[pb::Verdict::Label_Name(label)] = count;
  }
  out.add("tripod_first_verdicts_total", "New samples, by their first label.", "label", verdicts);
  out.add("tripod_first_verdict_seconds", "From a new sample's arrival to its first report.",
          waits_);

  out.add("tripod_webhook_waiting", "Events that the receiver has not taken.", webhook.waiting());
  out.add("tripod_webhook_oldest_seconds", "The age of the oldest of them.",
          age_in_seconds(webhook.oldest()));
  out.add("tripod_webhook_attempts_total", "Attempts to deliver an event.", "result",
          {{"delivered", webhook.delivered()}, {"failed", webhook.failures()}});

  add_process(out);
  out.add("process_start_time_seconds", "When tripodd started.", unix_seconds(started_));
  return out.text();
}

}  // namespace tripod::coordinator
