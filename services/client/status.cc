// `tripod status`.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "client/commands.h"
#include "client/queue.h"
#include "proto/queue.pb.h"
#include "proto/store.pb.h"
#include "render/words.h"

namespace tripod::client {
namespace {

constexpr int kJobsShown = 20;

struct StatusRequest {
  Hashes hashes;
  std::string batch;
  bool all = false;
};

std::string line(std::string_view title, std::string_view text) {
  return text.empty() ? "" : fmt::format("{:<8}{}\n", title, printable(text));
}

std::string disk_text(const pb::Disk& disk) {
  if (disk.total_bytes() == 0) return "";
  const std::string free = fmt::format("{} free of {}", render::file_size(disk.free_bytes()),
                                       render::file_size(disk.total_bytes()));
  if (!disk.has_days_left()) return free + "; days left: not known, as it has not been filling";
  return fmt::format("{}; {} left at {} a day", free,
                     render::count(static_cast<std::uint64_t>(disk.days_left()), "day"),
                     render::file_size(disk.bytes_per_day()));
}

std::string queue_lines(const pb::QueueState& queue) {
  std::string text;
  for (const pb::QueueState::Lane& lane : queue.lanes()) {
    if (lane.queued() + lane.running() == 0) continue;
    text +=
        line(text.empty() ? "Tasks" : "",
             fmt::format("{}{}: {} under way, {} queued", lane.name(),
                         render::around(" at ", lane.backend()), lane.running(), lane.queued()));
  }
  if (!queue.listen().empty()) {
    text += line("Nodes", fmt::format("{} joined at {}", queue.nodes_size(), queue.listen()));
  }
  std::map<std::string, std::vector<std::string>> stages;
  for (const pb::QueueState::Worker& worker : queue.workers()) {
    if (!worker.node().empty()) stages[worker.node()].push_back(worker.stage());
  }
  for (auto& [node, names] : stages) {
    std::ranges::sort(names);
    text += line("", fmt::format("{}: {}", node, render::join(names)));
  }
  for (const std::string& why : queue.pauses()) text += line("Paused", why);
  return text;
}

std::string head(const pb::Overview& status) {
  const pb::Totals& totals = status.totals();
  return line("Data", status.data_dir()) + line("Disk", disk_text(status.disk())) +
         line("Daemon", fmt::format("pid {}, {}", status.pid(),
                                    status.automatic() ? "started by a client; it exits when idle"
                                                       : "runs until it is stopped")) +
         line("Spool", status.spool()) +
         line("Jobs", fmt::format("{} running, {} done, {} failed, {} skipped, {} cancelled",
                                  totals.running(), totals.done(), totals.failed(),
                                  totals.skipped(), totals.cancelled())) +
         queue_lines(status.queue()) + (status.jobs().empty() ? "" : "\n");
}

Result<> overview(Session& session, const StatusRequest& wanted) {
  pb::Overview status;
  pb::Request request;
  request.set_totals(true);
  *status.mutable_totals() = TRIPOD_TRY(session.call(request)).totals();
  *status.mutable_queue() = TRIPOD_TRY(session.ask<pb::QueueState>(pb::QueueRequest()));
  // The rest is wanted all the more if the disk is in trouble.
  if (const auto store = session.ask<pb::StoreState>(pb::StoreRequest())) {
    *status.mutable_disk() = store->disk();
  }
  bool cut = false;
  for (const pb::Job::State state : {pb::Job::running, pb::Job::failed}) {
    int shown = 0;
    TRIPOD_TRY(
        for_each_job(session, state, wanted.batch, [&](const pb::JobStatus& job) -> Result<bool> {
          if (!wanted.all && ++shown > kJobsShown) {
            cut = true;
            return false;
          }
          *status.add_jobs() = job;
          return true;
        }));
  }
  const pb::Welcome& daemon = TRIPOD_TRY(session.connection())->daemon();
  status.set_data_dir(daemon.settings().data_dir());
  status.set_automatic(daemon.automatic());
  status.set_pid(daemon.pid());
  if (!daemon.automatic()) status.set_spool(daemon.settings().spool());
  session.output().record(status, head(status));
  if (!session.output().is_json()) {
    for (const pb::JobStatus& job : status.jobs()) session.output().job(job);
  }
  if (cut) Output::note("'tripod status --all' lists every running and failed job");
  return {};
}

}  // namespace

Action status_command(Options& options) {
  auto& wanted = options.keep<StatusRequest>();
  options.list("SHA256", wanted.hashes, "", kHashesHelp);
  options.flag("--all", wanted.all, "List every running and failed job");
  options.text("--batch", wanted.batch, "NAME", "List only the jobs of this batch");
  return [&](Session& session) {
    if (wanted.hashes.empty()) return overview(session, wanted);
    return for_each_sample(session, wanted.hashes, [&](const Jobs& jobs) -> Result<> {
      for (const pb::JobStatus& job : jobs) session.output().job(job);
      return {};
    });
  };
}

}  // namespace tripod::client
