#include "client/records.h"

#include <algorithm>

#include "base/limits.h"

namespace tripod::client {
namespace {

using Jobs = std::vector<pb::JobStatus>;

constexpr std::size_t kHashDigits = 64;
// More jobs than one sample will have, so that enough are seen to tell an ambiguous prefix.
constexpr std::size_t kMaxMatches = 256;
constexpr std::size_t kJobsShown = 20;

struct Action {
  void (*address)(pb::Request& request, const std::string& job);
  std::vector<pb::Job::State> states;  // That it applies to; with no hashes, only the first.
  std::string_view otherwise;
};

Result<> act(Session& session, const Hashes& hashes, const Action& action) {
  const auto apply = [&](const Jobs& jobs) -> Result<> {
    bool applied = false;
    for (const pb::JobStatus& job : jobs) {
      if (std::ranges::count(action.states, job.state()) == 0) continue;
      pb::Request request;
      action.address(request, job.id());
      session.output().job(TRIPOD_TRY(session.call(request)).job());
      applied = true;
    }
    if (!applied) {
      Output::note((jobs.empty() ? "" : jobs[0].name() + ": ") + std::string(action.otherwise));
    }
    return {};
  };
  if (!hashes.empty()) return for_each_sample(session, hashes, apply);
  return apply(TRIPOD_TRY(session.jobs("", action.states.front())));
}

}  // namespace

Result<> for_each_sample(Session& session, const Hashes& hashes, const TakeJobs& take) {
  for (const std::string& hash : hashes) {
    const auto complain = [&](std::string_view why) {
      session.output().error(fmt::format("{}: {}", hash, why));
    };
    std::string prefix = hash;
    std::ranges::transform(prefix, prefix.begin(), [](unsigned char c) { return std::tolower(c); });
    if (prefix.empty() || prefix.size() > kHashDigits ||
        prefix.find_first_not_of("0123456789abcdef") != std::string::npos) {
      complain("not a SHA-256 or the start of one; 'tripod list' shows those that are stored");
      continue;
    }
    const Jobs jobs = TRIPOD_TRY(session.jobs(prefix, pb::Job::no_state, kMaxMatches));
    if (jobs.empty()) {
      complain("no such sample in " + session.settings().data_dir());
    } else if (jobs.front().sha256() != jobs.back().sha256()) {
      complain(fmt::format("several hashes start like this, such as {} and {}; give more digits",
                           jobs.front().sha256(), jobs.back().sha256()));
    } else {
      TRIPOD_TRY(take(jobs));
    }
  }
  return {};
}

Result<> show(Session& session, const Hashes& hashes, std::uint32_t revision) {
  return for_each_sample(session, hashes, [&](const Jobs& jobs) -> Result<> {
    const pb::JobStatus& job = jobs.front();
    const pb::Report report = TRIPOD_TRY(session.report(job.sha256(), revision));
    if (report.revision() != 0) {
      session.output().report(report);
    } else if (revision != 0) {
      session.output().error(fmt::format("{}: there is no revision {}", job.name(), revision));
    } else {
      session.output().error(fmt::format("{} has no report ({}): {}", job.name(),
                                         pb::Job::State_Name(job.state()), job.reason()));
    }
    return {};
  });
}

Result<> list(Session& session) {
  pb::Request request;
  request.set_list("");
  bool any = false;
  TRIPOD_TRY(session.pages(request, [&](const pb::Reply& page) {
    for (const pb::Listing& listing : page.listings()) session.output().listing(listing);
    any = any || !page.listings().empty();
    return !session.output().is_broken();
  }));
  if (!any) Output::note("there are no reports in " + session.settings().data_dir());
  return {};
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
  const Action action{[](pb::Request& request, const std::string& job) { request.set_cancel(job); },
                      {pb::Job::running},
                      "no job is running"};
  TRIPOD_TRY(act(session, hashes, action));
  // Until it was cancelled, a feed went on adding jobs, and some of those may be feeds.
  for (unsigned depth = 0; hashes.empty() && depth < kMaxNesting; ++depth) {
    if (TRIPOD_TRY(session.jobs("", pb::Job::running, 1)).empty()) break;
    TRIPOD_TRY(act(session, hashes, action));
  }
  return {};
}

Result<> retry(Session& session, const Hashes& hashes) {
  return act(session, hashes,
             {[](pb::Request& request, const std::string& job) { request.set_retry(job); },
              {pb::Job::failed, pb::Job::cancelled, pb::Job::skipped},
              "no job has failed"});
}

}  // namespace tripod::client
