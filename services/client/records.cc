#include "client/records.h"

#include <algorithm>

#include "client/commands.h"
#include "client/trace.h"

namespace tripod::client {
namespace {

constexpr std::size_t kHashDigits = 64;
// More jobs than one sample will have, so that enough are seen to tell an ambiguous prefix.
constexpr std::size_t kMaxMatches = 256;

Result<pb::Report> report_of(Session& session, const pb::JobStatus& job, std::uint32_t revision) {
  pb::Report report = TRIPOD_TRY(session.report(job.sha256(), revision));
  if (report.revision() != 0) return report;
  if (revision != 0) return fail("{}: there is no revision {}", job.name(), revision);
  return fail("{} has no report ({}): {}", job.name(), pb::Job::State_Name(job.state()),
              job.reason());
}

Result<> show(Session& session, const Hashes& hashes, std::uint32_t revision, bool trace) {
  return for_each_sample(session, hashes, [&](const Jobs& jobs) -> Result<> {
    if (const Result<pb::Report> report = report_of(session, jobs.front(), revision)) {
      if (trace) return show_trace(session, *report);
      session.output().report(*report);
    } else {
      session.output().error(report.error().message);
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

}  // namespace

Result<Jobs> find_jobs(Session& session, const std::string& hash) {
  std::string prefix = hash;
  std::ranges::transform(prefix, prefix.begin(), [](unsigned char c) { return std::tolower(c); });
  if (prefix.empty() || prefix.size() > kHashDigits ||
      prefix.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return fail("{}: not a SHA-256 or the start of one; 'tripod list' shows those that are stored",
                hash);
  }
  Jobs jobs = TRIPOD_TRY(session.jobs(prefix, pb::Job::no_state, kMaxMatches));
  if (jobs.empty()) return fail("{}: no such sample in {}", hash, session.settings().data_dir());
  if (jobs.front().sha256() != jobs.back().sha256()) {
    return fail("{}: several hashes start like this, such as {} and {}; give more digits", hash,
                jobs.front().sha256(), jobs.back().sha256());
  }
  return jobs;
}

Result<pb::Report> find_report(Session& session, const std::string& hash) {
  return report_of(session, TRIPOD_TRY(find_jobs(session, hash)).front(), 0);
}

Result<> for_each_sample(Session& session, const Hashes& hashes, const TakeJobs& take) {
  if (!hashes.empty()) TRIPOD_TRY(session.connection());
  for (const std::string& hash : hashes) {
    if (const Result<Jobs> jobs = find_jobs(session, hash)) {
      TRIPOD_TRY(take(*jobs));
    } else {
      session.output().error(jobs.error().message);
    }
  }
  return {};
}

Action show_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  auto& revision = options.keep<std::uint32_t>();
  options.list("SHA256", hashes, "", kHashesHelp).required();
  options.number("--revision", revision, 1U, UINT32_MAX, "An earlier revision, from 1");
  auto& trace = options.keep<bool>();
  options.flag("--trace", trace, "Print the model calls behind the report instead");
  return [&](Session& session) { return show(session, hashes, revision, trace); };
}

Action list_command(Options& /*options*/) { return list; }

}  // namespace tripod::client
