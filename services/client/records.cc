#include "client/records.h"

#include <algorithm>

#include "client/commands.h"

namespace tripod::client {
namespace {

constexpr std::size_t kHashDigits = 64;
// More jobs than one sample will have, so that enough are seen to tell an ambiguous prefix.
constexpr std::size_t kMaxMatches = 256;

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

Action show_command(Options& options) {
  auto& hashes = options.keep<Hashes>();
  auto& revision = options.keep<std::uint32_t>();
  options.list("SHA256", hashes, "", kHashesHelp).required();
  options.number("--revision", revision, 1U, UINT32_MAX, "An earlier revision, from 1");
  return [&](Session& session) { return show(session, hashes, revision); };
}

Action list_command(Options& /*options*/) { return list; }

}  // namespace tripod::client
