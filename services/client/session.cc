#include "client/session.h"

#include "base/settings.h"
#include "store/directory.h"

namespace tripod::client {
namespace {

// The settings that shape a report, and yet belong to the daemon and not to the job.
std::string daemon_side(const pb::Settings& settings) {
  pb::Settings part;
  part.set_overrides(settings.overrides());
  *part.mutable_feeds() = settings.feeds();
  *part.mutable_extractor() = settings.extractor();
  return part.SerializeAsString();
}

}  // namespace

Result<> Session::prepare() {
  if (connection_) return {};
  TRIPOD_TRY(store::prepare_data_dir(settings_.data_dir()));
  connection_.emplace(settings_, launch_);
  attaching_ = std::async(std::launch::async, [this] { return connection_->attach(); });
  return {};
}

Result<bus::Connection*> Session::connection() {
  TRIPOD_TRY(prepare());
  if (attaching_.valid()) TRIPOD_TRY(attaching_.get());
  return &*connection_;
}

Result<> Session::check_settings(const pb::Welcome& daemon) const {
  const std::string ours = daemon_side(settings_);
  if (ours == daemon_side(daemon.settings())) return {};
  if (!daemon.automatic() && ours == daemon_side(default_settings())) return {};
  return fail(
      "the running tripodd, pid {}, has other settings for overrides, feeds or extractor, and "
      "its own apply; stop it, or give another --data-dir",
      daemon.pid());
}

Result<pb::Reply> Session::call(const pb::Request& request) {
  return TRIPOD_TRY(connection())->call(request);
}

Result<> Session::pages(pb::Request request, const std::function<bool(const pb::Reply&)>& take) {
  while (true) {
    const pb::Reply page = TRIPOD_TRY(call(request));
    if (!take(page) || page.next().empty()) return {};
    if (request.has_jobs()) request.mutable_jobs()->set_after(page.next());
    if (request.has_members()) request.mutable_members()->set_after(page.next());
    if (request.has_rescore()) request.mutable_rescore()->set_after(page.next());
  }
}

Result<std::vector<pb::JobStatus>> Session::jobs(const std::string& prefix, pb::Job::State state,
                                                 std::size_t limit) {
  pb::Request request;
  request.mutable_jobs()->set_prefix(prefix);
  request.mutable_jobs()->set_state(state);
  std::vector<pb::JobStatus> found;
  TRIPOD_TRY(pages(request, [&](const pb::Reply& page) {
    found.insert(found.end(), page.jobs().begin(), page.jobs().end());
    return found.size() < limit;
  }));
  found.resize(std::min(found.size(), limit));
  return found;
}

Result<pb::Report> Session::report(const std::string& sha256, std::uint32_t revision) {
  pb::Request request;
  request.mutable_show()->set_sha256(sha256);
  request.mutable_show()->set_revision(revision);
  return std::move(*TRIPOD_TRY(call(request)).mutable_report());
}

}  // namespace tripod::client
