// `tripod rescore`: today's rules and policy, over stored samples.
#include <set>

#include "client/commands.h"
#include "client/records.h"

namespace tripod::client {
namespace {

class Rescorer {
 public:
  Rescorer(Session& session, bool force) : session_(session), force_(force) {}

  Result<> run(const Hashes& hashes) {
    // Under another's overrides, every verdict would be replaced by one that nobody asked for.
    TRIPOD_TRY(session_.check_settings(TRIPOD_TRY(session_.connection())->daemon()));
    pb::Request reload;
    reload.set_reload(true);
    TRIPOD_TRY(session_.call(reload));
    if (hashes.empty()) TRIPOD_TRY(start(""));
    std::set<std::string> chosen;
    TRIPOD_TRY(for_each_sample(session_, hashes, [&](const auto& jobs) -> Result<> {
      const pb::JobStatus& job = jobs.front();
      if (chosen.insert(job.sha256()).second && !TRIPOD_TRY(start(job.sha256()))) {
        session_.output().error(
            fmt::format("{} has no report to rescore: {}", job.name(), job.reason()));
      }
      return {};
    }));
    for (const pb::Rescoring::Pending& pending : pending_) TRIPOD_TRY(finish(pending));
    Output::note(fmt::format(
        "{} checked: {} with a new label, {} with other changes, {} unchanged{}",
        relabelled_ + adjusted_ + unchanged_ + failed_, relabelled_, adjusted_, unchanged_,
        failed_ == 0 ? "" : fmt::format(", {} failed and kept as before", failed_)));
    return {};
  }

 private:
  // Returns whether there was any report.
  Result<bool> start(const std::string& sha256) {
    pb::Request request;
    request.mutable_rescore()->set_sha256(sha256);
    request.mutable_rescore()->set_force(force_);
    bool any = false;
    TRIPOD_TRY(session_.pages(request, [&](const pb::Reply& page) {
      any = any || page.rescoring().ByteSizeLong() > 0;
      take(page.rescoring());
      return true;
    }));
    return any;
  }

  Result<> finish(const pb::Rescoring::Pending& pending) {
    pb::Request request;
    request.set_wait(pending.job());
    const pb::JobStatus job = TRIPOD_TRY(session_.call(request)).job();
    if (job.state() != pb::Job::done) {
      ++failed_;
      // A mistake in one rule fails every sample in the same words.
      if (reasons_.insert(job.reason()).second)
        session_.output().error(job.name() + ": " + job.reason());
      return {};
    }
    *request.mutable_compare() = pending.earlier();
    take(TRIPOD_TRY(session_.call(request)).rescoring());
    return {};
  }

  void take(const pb::Rescoring& rescoring) {
    for (const pb::Rescored& change : rescoring.changed()) {
      ++(change.before().label() == change.after().label() ? adjusted_ : relabelled_);
      session_.output().rescored(change);
    }
    unchanged_ += rescoring.unchanged();
    for (const auto& pending : rescoring.pending()) pending_.push_back(pending);
  }

  Session& session_;
  bool force_;
  std::vector<pb::Rescoring::Pending> pending_;
  std::set<std::string> reasons_;
  std::size_t relabelled_ = 0;
  std::size_t adjusted_ = 0;
  std::size_t unchanged_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace

Action rescore_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  auto& force = options.keep<bool>();
  options.list("SHA256", hashes, "", "Samples, by their hash; with none, all");
  options.flag("--force", force, "Recompute reports that are up to date too");
  return [&](Session& session) { return Rescorer(session, force).run(hashes); };
}

}  // namespace tripod::client
