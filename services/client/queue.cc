// `tripod status`, `cancel` and `retry`.
#include <algorithm>

#include "base/limits.h"
#include "client/commands.h"
#include "client/records.h"

namespace tripod::client {
namespace {

constexpr std::size_t kJobsShown = 20;

struct Order {
  void (*address)(pb::Request& request, const std::string& job);
  std::vector<pb::Job::State> states;  // That it applies to; with no hashes, only the first.
  std::string_view otherwise;
};

Result<> act(Session& session, const Hashes& hashes, const Order& order) {
  const auto apply = [&](const Jobs& jobs) -> Result<> {
    bool applied = false;
    for (const pb::JobStatus& job : jobs) {
      if (std::ranges::count(order.states, job.state()) == 0) continue;
      pb::Request request;
      order.address(request, job.id());
      session.output().job(TRIPOD_TRY(session.call(request)).job());
      applied = true;
    }
    if (!applied) {
      Output::note((jobs.empty() ? "" : jobs[0].name() + ": ") + std::string(order.otherwise));
    }
    return {};
  };
  if (!hashes.empty()) return for_each_sample(session, hashes, apply);
  return apply(TRIPOD_TRY(session.jobs("", order.states.front())));
}

Result<> status(Session& session, const Hashes& hashes, bool all) {
  if (!hashes.empty()) {
    return for_each_sample(session, hashes, [&](const Jobs& jobs) -> Result<> {
      for (const pb::JobStatus& job : jobs) session.output().job(job);
      return {};
    });
  }
  pb::Request request;
  request.set_totals(true);
  pb::Status status;
  *status.mutable_totals() = TRIPOD_TRY(session.call(request)).totals();
  bool cut = false;
  for (const pb::Job::State state : {pb::Job::running, pb::Job::failed}) {
    Jobs jobs = TRIPOD_TRY(session.jobs("", state, all ? SIZE_MAX : kJobsShown + 1));
    if (!all && jobs.size() > kJobsShown) {
      jobs.pop_back();
      cut = true;
    }
    status.mutable_jobs()->Add(jobs.begin(), jobs.end());
  }
  const pb::Welcome& daemon = TRIPOD_TRY(session.connection())->daemon();
  status.set_data_dir(daemon.settings().data_dir());
  status.set_automatic(daemon.automatic());
  status.set_pid(daemon.pid());
  if (!daemon.automatic()) status.set_spool(daemon.settings().spool());
  session.output().status(status);
  if (cut) Output::note("'tripod status --all' lists every running and failed job");
  return {};
}

Result<> cancel(Session& session, const Hashes& hashes) {
  const Order order{[](pb::Request& request, const std::string& job) { request.set_cancel(job); },
                    {pb::Job::running},
                    "no job is running"};
  TRIPOD_TRY(act(session, hashes, order));
  // Until it was cancelled, a feed went on adding jobs, and some of those may be feeds.
  for (unsigned depth = 0; hashes.empty() && depth < kMaxNesting; ++depth) {
    if (TRIPOD_TRY(session.jobs("", pb::Job::running, 1)).empty()) break;
    TRIPOD_TRY(act(session, hashes, order));
  }
  return {};
}

Result<> retry(Session& session, const Hashes& hashes) {
  return act(session, hashes,
             {[](pb::Request& request, const std::string& job) { request.set_retry(job); },
              {pb::Job::failed, pb::Job::cancelled, pb::Job::skipped},
              "no job has failed"});
}

}  // namespace

Action status_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  auto& all = options.keep<bool>();
  options.list("SHA256", hashes, "", kHashesHelp);
  options.flag("--all", all, "List every running and failed job");
  return [&](Session& session) { return status(session, hashes, all); };
}

Action cancel_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  auto& all = options.keep<bool>();
  options.list("SHA256", hashes, "", kHashesHelp);
  options.flag("--all", all, "Every running job");
  return [&](Session& session) -> Result<> {
    if (all != hashes.empty()) return fail("cancel takes either hashes or --all");
    return cancel(session, hashes);
  };
}

Action retry_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  options.list("SHA256", hashes, "", kHashesHelp);
  return [&](Session& session) { return retry(session, hashes); };
}

}  // namespace tripod::client
