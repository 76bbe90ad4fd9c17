// `tripod backup` and `tripod restore`. The client does the copying, so the backup may lie where
// tripodd cannot reach.
#include "records/backup.h"

#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "client/commands.h"
#include "client/progress.h"
#include "client/records.h"
#include "render/words.h"
#include "store/directory.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

namespace fs = std::filesystem;

void print(Output& output, std::string_view verb, const pb::BackupSummary& summary) {
  output.record(summary,
                fmt::format("{} {}: the store of {}, with {}; {} copied\n", verb,
                            printable(summary.path()), printable(render::minute(summary.time())),
                            render::count(summary.samples(), "sample file"),
                            render::file_size(summary.copied_bytes())));
}

Result<pb::BackupSummary> with_progress(const auto& copy) {
  Progress progress("Copying");
  return copy([&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); });
}

Result<> backup(Session& session, const fs::path& directory) {
  if (directory.empty()) return fail("the backup's directory is empty text");
  TRIPOD_TRY(require_store(session));
  const fs::path data_dir = session.settings().data_dir();
  TRIPOD_TRY(records::prepare_backup(data_dir, directory));
  pb::SnapshotRequest request;
  request.set_name(sha256(as_bytes(fmt::format("{} {}", store::timestamp(), getpid()))));
  TRIPOD_TRY(session.ask<pb::SnapshotRequest>(request));
  const fs::path snapshot = records::snapshot_path(data_dir, request.name());
  Result<pb::BackupSummary> written = with_progress([&](const records::CopyProgress& progress) {
    return records::write_backup(data_dir, snapshot, directory, progress);
  });
  std::error_code ignored;
  fs::remove_all(snapshot, ignored);
  print(session.output(), "Wrote", TRIPOD_TRY(std::move(written)));
  return {};
}

Result<> restore(Session& session, const fs::path& directory, bool replace) {
  const fs::path generation = TRIPOD_TRY(records::find_generation(directory));
  const fs::path data_dir = session.settings().data_dir();
  TRIPOD_TRY(store::prepare_data_dir(data_dir));
  // With --replace the old store is not opened, since it may be too damaged for that.
  if (!replace && require_store(session)) {
    const Result<pb::StoreState> state = session.ask<pb::StoreState>(pb::StoreRequest());
    if (!state) return fail("{}; --replace sets that store aside", state.error().message);
    if (state->census().last_number() != 0) {
      return fail("{} already holds a store; --replace sets it aside, or give another --data-dir",
                  data_dir.native());
    }
  }
  const pb::BackupSummary summary =
      TRIPOD_TRY(with_progress([&](const records::CopyProgress& progress) {
        return records::stage_restore(generation, data_dir, progress);
      }));
  TRIPOD_TRY(session.ask<pb::ReopenRequest>(pb::ReopenRequest()));
  print(session.output(), "Restored", summary);
  if (replace)
    Output::note(
        fmt::format("any earlier database is kept in {}/store.replaced-*", data_dir.native()));
  if (summary.missing_samples() != 0) {
    session.output().error(
        fmt::format("the files of {} are missing from the backup; their reports are restored",
                    render::count(summary.missing_samples(), "sample")));
  }
  return {};
}

}  // namespace

Action backup_command(Options& options) {
  auto& directory = options.keep<std::string>();
  options.text("DIR", directory, "", "A new directory, or an earlier backup to add to")
      .required()
      .single();
  return [&](Session& session) { return backup(session, directory); };
}

Action restore_command(Options& options) {
  auto& directory = options.keep<std::string>();
  auto& replace = options.keep<bool>();
  options.text("DIR", directory, "", "A backup, or one generation in it").required().single();
  options.flag("--replace", replace, "Set aside the store that is there");
  return [&](Session& session) { return restore(session, directory, replace); };
}

}  // namespace tripod::client
