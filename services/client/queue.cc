// `tripod cancel` and `retry`.
#include "client/queue.h"

#include "base/limits.h"
#include "base/text.h"
#include "client/commands.h"

namespace tripod::client {
namespace {

using pb::Job;

struct Selection {
  Hashes hashes;
  std::string batch;
  bool all = false;
};

class Orders {
 public:
  using Address = void (*)(pb::Request& request, const std::string& job);
  using Applies = bool (*)(const pb::JobStatus& job);

  Orders(Session& session, Address address) : session_(session), address_(address) {}

  Result<> to_samples(const Hashes& hashes, Applies applies, std::string_view otherwise) {
    return for_each_sample(session_, hashes, [&](const Jobs& jobs) -> Result<> {
      const std::size_t before = given_;
      for (const pb::JobStatus& job : jobs) {
        if (applies(job)) TRIPOD_TRY(give(job));
      }
      if (given_ == before && !jobs.empty())
        Output::note(fmt::format("{}: {}", jobs[0].name(), otherwise));
      return {};
    });
  }

  Result<> to_all(Job::State state, const std::string& batch, Applies applies = nullptr) {
    return for_each_job(session_, state, batch, [&](const pb::JobStatus& job) -> Result<bool> {
      if (applies == nullptr || applies(job)) TRIPOD_TRY(give(job));
      return true;
    });
  }

  std::size_t given() const { return given_; }

 private:
  Result<> give(const pb::JobStatus& job) {
    pb::Request request;
    address_(request, job.id());
    session_.output().job(TRIPOD_TRY(session_.call(request)).job());
    ++given_;
    return {};
  }

  Session& session_;
  Address address_;
  std::size_t given_ = 0;
};

void note_none(std::string_view what, const std::string& batch) {
  Output::note(fmt::format("{}{}{}", what, batch.empty() ? "" : " in the batch ", batch));
}

Result<> cancel(Session& session, const Selection& chosen) {
  if (chosen.hashes.empty() != (chosen.all || !chosen.batch.empty())) {
    return fail("cancel takes either hashes, --batch or --all");
  }
  Orders orders(session,
                [](pb::Request& request, const std::string& job) { request.set_cancel(job); });
  if (!chosen.hashes.empty()) {
    return orders.to_samples(
        chosen.hashes, [](const pb::JobStatus& job) { return job.state() == Job::running; },
        "no job is running");
  }
  // Until it was cancelled, a feed went on adding jobs, and some of those may be feeds.
  for (std::size_t depth = 0, before = SIZE_MAX; depth <= kMaxNesting; ++depth) {
    if (std::exchange(before, orders.given()) == orders.given()) break;
    TRIPOD_TRY(orders.to_all(Job::running, chosen.batch));
  }
  if (orders.given() == 0) note_none("no job is running", chosen.batch);
  return {};
}

Result<> retry(Session& session, const Selection& chosen) {
  Orders orders(session,
                [](pb::Request& request, const std::string& job) { request.set_retry(job); });
  if (!chosen.hashes.empty()) {
    if (chosen.all || !chosen.batch.empty()) return fail("retry takes either hashes or options");
    // For a running job, it has a paused backend tried at once.
    return orders.to_samples(
        chosen.hashes,
        [](const pb::JobStatus& job) { return job.state() != Job::done || job.capped(); },
        "no job has failed");
  }
  // These come first, so that a job which is capped again is not met twice.
  TRIPOD_TRY(orders.to_all(Job::done, chosen.batch,
                           [](const pb::JobStatus& job) { return job.capped(); }));
  TRIPOD_TRY(orders.to_all(Job::failed, chosen.batch));
  if (chosen.all) TRIPOD_TRY(orders.to_all(Job::cancelled, chosen.batch));
  if (orders.given() == 0) note_none("no job has failed", chosen.batch);
  return {};
}

Selection& declare_selection(Options& options, std::string all_flag, std::string all_help) {
  auto& chosen = options.keep<Selection>();
  options.list("SHA256", chosen.hashes, "", kHashesHelp);
  options.text("--batch", chosen.batch, "NAME", "The jobs of this batch");
  options.flag(std::move(all_flag), chosen.all, std::move(all_help));
  return chosen;
}

}  // namespace

Result<> for_each_job(Session& session, Job::State state, const std::string& batch,
                      const std::function<Result<bool>(const pb::JobStatus&)>& take) {
  pb::Request request;
  request.mutable_jobs()->set_state(state);
  const std::string name = to_utf8(batch);
  Result<bool> more = true;
  TRIPOD_TRY(session.pages(request, [&](const pb::Reply& page) {
    for (const pb::JobStatus& job : page.jobs()) {
      if (more.value_or(false) && (name.empty() || job.batch() == name)) more = take(job);
    }
    return more.value_or(false);
  }));
  TRIPOD_TRY(std::move(more));
  return {};
}

Action cancel_command(Options& options) {
  const Selection& chosen = declare_selection(options, "--all", "Every running job");
  return [&](Session& session) { return cancel(session, chosen); };
}

Action retry_command(Options& options) {
  const Selection& chosen = declare_selection(options, "--cancelled", "The cancelled jobs too");
  return [&](Session& session) { return retry(session, chosen); };
}

}  // namespace tripod::client
