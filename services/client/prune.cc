// `tripod prune`.
#include <map>

#include "client/commands.h"
#include "client/records.h"
#include "records/retention.h"
#include "render/words.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

using Request = pb::PruneRequest;

struct PruneOptions {
  std::map<Request::Kind, std::string, std::greater<>> before;
  bool dry_run = false;
  bool list = false;
};

Result<std::vector<Request>> requests_of(Session& session, const PruneOptions& options) {
  std::vector<Request> requests;
  for (const auto& [kind, time] : options.before) {
    requests.emplace_back().set_kind(kind);
    requests.back().set_before(time);
  }
  if (requests.empty()) requests = records::prune_requests(session.settings().retention());
  if (!requests.empty()) return requests;
  const pb::Welcome& daemon = TRIPOD_TRY(session.connection())->daemon();
  return daemon.automatic() ? requests : records::prune_requests(daemon.settings().retention());
}

std::string describe(const pb::PruneSummary& summary) {
  std::string text;
  for (const std::string& sha256 : summary.sha256()) text += sha256 + '\n';
  return text +
         fmt::format(
             "{} the {} of {} from before {}: {}{}\n", summary.dry_run() ? "Would prune" : "Pruned",
             summary.kind() == Request::samples ? "files" : Request::Kind_Name(summary.kind()),
             render::count(summary.samples(), "sample"), render::minute(summary.before()),
             render::file_size(summary.bytes()),
             summary.kept() == 0
                 ? ""
                 : fmt::format("; {} kept for an analyst or a running job", summary.kept()));
}

Result<pb::PruneSummary> prune_kind(Session& session, Request request, bool list) {
  pb::PruneSummary summary;
  summary.set_kind(request.kind());
  summary.set_before(request.before());
  summary.set_dry_run(request.dry_run());
  std::string last;
  do {
    const pb::Pruned page = TRIPOD_TRY(session.ask<pb::Pruned>(request));
    summary.set_kept(summary.kept() + page.kept());
    for (const pb::Pruned::Item& item : page.items()) {
      summary.set_bytes(summary.bytes() + item.bytes());
      // A transcript may go on from one page to the next.
      if (std::exchange(last, item.sha256()) == item.sha256()) continue;
      summary.set_samples(summary.samples() + 1);
      if (list) summary.add_sha256(item.sha256());
    }
    request.set_after(page.next());
  } while (!request.after().empty());
  return summary;
}

Result<> prune(Session& session, const PruneOptions& options) {
  std::vector<Request> requests = TRIPOD_TRY(requests_of(session, options));
  if (requests.empty()) {
    Output::note(
        "retention is off, so nothing is pruned; set it in the settings, or give --samples, "
        "--transcripts or --reports");
    return {};
  }
  for (Request& request : requests) {
    request.set_dry_run(options.dry_run);
    const pb::PruneSummary summary = TRIPOD_TRY(prune_kind(session, request, options.list));
    session.output().record(summary, describe(summary));
  }
  if (!options.dry_run) TRIPOD_TRY(session.ask<pb::Census>(pb::ReclaimRequest()));
  return {};
}

}  // namespace

Action prune_command(Options& options) {
  auto& chosen = options.keep<PruneOptions>();
  options.flag("--dry-run", chosen.dry_run, "Say what would go, and delete nothing");
  options.flag("--list", chosen.list, "Print each sample's hash too");
  const auto older_than = [&](Request::Kind kind, const char* help) {
    options.add("--" + Request::Kind_Name(kind), "WHEN", help,
                [&chosen, kind](const std::string& word) -> Result<> {
                  const std::string time = TRIPOD_TRY(store::parse_period(word)).first;
                  if (time > store::timestamp())
                    return fail("'{}' lies ahead; 0d prunes everything", word);
                  chosen.before[kind] = time;
                  return {};
                });
  };
  older_than(Request::samples,
             "In place of the settings: files older than an age such as 30d, or a date");
  older_than(Request::transcripts, "Likewise, recorded model calls");
  older_than(Request::reports, "Likewise, reports with their sightings and jobs");
  return [&](Session& session) { return prune(session, chosen); };
}

}  // namespace tripod::client
