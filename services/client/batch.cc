// `tripod batch`: the digest of a bulk run, or the list of them.
#include "base/text.h"
#include "client/commands.h"
#include "client/progress.h"
#include "client/records.h"
#include "proto/batch.pb.h"
#include "render/document.h"
#include "render/words.h"

namespace tripod::client {
namespace {

constexpr std::uint32_t kRowsInText = 20;

struct BatchRequest {
  std::optional<std::string> name;
  std::optional<std::uint32_t> limit;
  bool wait = false;
  bool unknown_hashes = false;
};

Result<> list_batches(Session& session) {
  const pb::Batches all = TRIPOD_TRY(session.ask<pb::Batches>(pb::BatchesRequest()));
  if (all.batches().empty())
    Output::note("there are no batches; 'tripod submit --batch NAME' starts one");
  for (const pb::BatchSummary& batch : all.batches()) {
    const std::string state =
        batch.running() == 0 ? "" : fmt::format("  ({} running)", batch.running());
    session.output().record(
        batch, fmt::format("{}  {:>13}  {}{}\n", render::minute(batch.started()),
                           render::count(batch.files(), "file"), printable(batch.name()), state));
  }
  return {};
}

void print_unknowns(Output& output, const pb::Digest& digest) {
  for (const pb::Digest::Unknowns& group : digest.unknowns()) {
    std::string lines;
    for (const std::string& sha256 : group.sha256()) lines += sha256 + '\n';
    output.record(group, lines);
  }
}

Result<> batch(Session& session, const BatchRequest& request) {
  Output& output = session.output();
  if (!request.name) {
    if (request.wait || request.unknown_hashes || !(output.is_text() || output.is_json())) {
      return fail("name a batch; 'tripod batch' alone lists them");
    }
    return list_batches(session);
  }
  pb::DigestRequest wanted;
  wanted.set_name(TRIPOD_TRY(batch_name(*request.name)));
  wanted.set_limit(
      request.unknown_hashes ? 1 : request.limit.value_or(output.is_text() ? kRowsInText : 0));
  if (request.wait) {
    Progress progress("Analysing");
    TRIPOD_TRY(watch_batch(session, wanted.name(), progress));
  }
  const pb::Digest digest = TRIPOD_TRY(session.ask<pb::Digest>(wanted));
  if (digest.batch().running() != 0 && (request.unknown_hashes || !output.is_text())) {
    Output::note(fmt::format("{} of its files are still being analysed; --wait waits for them",
                             digest.batch().running()));
  }
  if (!request.unknown_hashes) {
    return output.digest(digest,
                         [&](const std::string& sha256) { return session.report(sha256, 0); });
  }
  print_unknowns(output, digest);
  return {};
}

}  // namespace

Action batch_command(Options& options) {
  auto& request = options.keep<BatchRequest>();
  options.formats = render::report_formats();
  options.text("NAME", request.name, "", "A batch; with none, they are listed").single();
  options.flag("--wait", request.wait, "First wait until all of it is analysed");
  options.flag("--unknown-hashes", request.unknown_hashes,
               "Print only the hashes of the unknowns, for a sandbox");
  options.number("--limit", request.limit, 0U, UINT32_MAX,
                 "Rows in each list; 0 for all. In text, 20");
  return [&](Session& session) { return batch(session, request); };
}

}  // namespace tripod::client
