#include "client/records.h"

#include "base/ascii.h"
#include "base/lower_case.h"
#include "base/trim.h"
#include "client/commands.h"
#include "client/trace.h"
#include "proto/search.pb.h"
#include "render/words.h"
#include "store/directory.h"

namespace tripod::client {
namespace {

constexpr std::size_t kHashDigits = 64;
constexpr std::size_t kMd5Digits = 32;
// More jobs than one sample will have, so that enough are seen to tell an ambiguous prefix.
constexpr std::size_t kMaxMatches = 256;

Result<pb::Report> report_of(Session& session, const pb::JobStatus& job, std::uint32_t revision) {
  pb::Report report = TRIPOD_TRY(session.report(job.sha256(), revision));
  if (report.revision() != 0) return report;
  if (revision != 0) {
    return fail("{}: there is no revision {}; leave out --revision for the current one", job.name(),
                revision);
  }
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

// The SHA-256 of the one sample that has this MD5 or SHA-1, or nothing.
Result<std::string> translate(Session& session, const std::string& hash) {
  pb::Search search;
  search.add_hashes(hash);
  const pb::SearchPage page = TRIPOD_TRY(session.ask<pb::SearchPage>(search));
  std::vector<std::string> own;
  for (const pb::Listing& listing : page.listings()) {
    if (listing.matched().empty()) own.push_back(listing.sample().sha256());
  }
  if (own.size() > 1)
    return fail("{}: several samples have this hash, such as {} and {}", hash, own[0], own[1]);
  if (!own.empty()) return own[0];
  if (page.listings().empty()) return "";
  return fail("{}: it was seen only inside other samples, such as {}", hash,
              page.listings(0).sample().sha256());
}

}  // namespace

Result<Jobs> find_jobs(Session& session, const std::string& hash) {
  const std::string prefix = lower_case(trim(hash));
  if (prefix.size() > kHashDigits || !is_hex(prefix)) {
    return fail("{}: not a SHA-256 or the start of one; 'tripod list' shows those that are stored",
                hash);
  }
  Jobs jobs = TRIPOD_TRY(session.jobs(prefix, pb::Job::no_state, kMaxMatches));
  if (jobs.empty() && prefix.size() >= kMd5Digits) {
    const std::string sha256 = TRIPOD_TRY(translate(session, prefix));
    if (!sha256.empty()) jobs = TRIPOD_TRY(session.jobs(sha256, pb::Job::no_state, kMaxMatches));
  }
  if (jobs.empty())
    return fail("{}: no such sample in {}; 'tripod scan FILE' adds one", hash,
                session.settings().data_dir());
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

Result<> require_store(const Session& session) {
  const std::string& data_dir = session.settings().data_dir();
  TRIPOD_TRY(store::read_format(data_dir));
  if (std::error_code absent; exists(store::database_path(data_dir), absent)) return {};
  return fail("there is no store in {}", data_dir);
}

Action show_command(Options& options) {
  options.formats = render::report_formats();
  auto& hashes = options.keep<Hashes>();
  auto& revision = options.keep<std::uint32_t>();
  options.list("SHA256", hashes, "", kHashesHelp).required();
  options.number("--revision", revision, 1U, UINT32_MAX, "An earlier revision, from 1");
  auto& trace = options.keep<bool>();
  options.flag("--trace", trace, "Print the model calls behind the report instead");
  return [&](Session& session) { return show(session, hashes, revision, trace); };
}

}  // namespace tripod::client
