// `tripod export`.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "client/commands.h"
#include "client/progress.h"
#include "client/records.h"
#include "records/export_file.h"
#include "render/words.h"
#include "store/directory.h"

namespace tripod::client {
namespace {

namespace fs = std::filesystem;

struct ExportOptions {
  std::string file;
  std::optional<std::string> batch;
  bool no_samples = false;
};

// Pages come in the order of their hashes, which are spread evenly.
void estimate(Progress& progress, std::uint64_t done, const std::string& last_hash) {
  if (last_hash.empty()) return;
  const std::uint64_t part = std::strtoul(last_hash.substr(0, 6).c_str(), nullptr, 16) + 1;
  progress.update(done, (done << 24) / part);
}

Result<pb::Exported> write_export(Session& session, const ExportOptions& options, int fd) {
  pb::ExportRequest request;
  if (options.batch) request.set_batch(TRIPOD_TRY(batch_name(*options.batch)));
  records::ExportWriter writer(fd);
  TRIPOD_TRY(writer.begin());
  Progress progress("Exporting");
  pb::ExportFrame last;
  pb::Exported& totals = *last.mutable_end();
  do {
    pb::ExportFrame frame;
    const pb::Records& page = *frame.mutable_records() =
        TRIPOD_TRY(session.ask<pb::Records>(request));
    for (const pb::SampleRecords& sample : page.samples()) {
      totals.set_samples(totals.samples() + 1);
      totals.set_unfinished(totals.unfinished() +
                            std::ranges::count(sample.jobs(), pb::Job::running, &pb::Job::state));
      if (options.no_samples) continue;
      totals.set_files(totals.files() +
                       TRIPOD_TRY(writer.add_file(session.settings().data_dir(), sample.sha256())));
    }
    TRIPOD_TRY(writer.add(frame));
    request.set_after(page.next());
    estimate(progress, totals.samples(), page.next());
  } while (!request.after().empty());
  TRIPOD_TRY(writer.add(last));
  return totals;
}

// Whoever watches for the name never sees half a file. An earlier export is replaced, and no other.
Result<pb::Exported> write_to_file(Session& session, const ExportOptions& options) {
  const fs::path path = options.file;
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    const bool regular = S_ISREG(status.st_mode);
    const UniqueFd file = TRIPOD_TRY(open_file(path, regular ? O_RDONLY : O_WRONLY));
    if (!regular) return write_export(session, options, file.get());
    if (status.st_size != 0 && !records::ExportReader(file.get()).begin()) {
      return fail("{} exists and is not an export; name another file", options.file);
    }
  }
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  std::string temporary = folder / ".tripod-export-XXXXXX";
  const UniqueFd file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) return fail_errno("cannot write " + options.file);
  Result<pb::Exported> written = write_export(session, options, file.get());
  if (written && (fsync(file.get()) != 0 || rename(temporary.c_str(), path.c_str()) != 0)) {
    written = fail_errno("cannot write " + options.file);
  }
  if (!written) unlink(temporary.c_str());
  TRIPOD_TRY(store::sync_directory(folder));
  return written;
}

Result<> export_store(Session& session, const ExportOptions& options) {
  const bool piped = options.file == "-";
  if (piped && isatty(STDOUT_FILENO) != 0)
    return fail("an export is not text; name a file, or use a pipe");
  TRIPOD_TRY(require_store(session));
  const pb::Exported totals = TRIPOD_TRY(piped ? write_export(session, options, STDOUT_FILENO)
                                               : write_to_file(session, options));
  const std::string text = fmt::format("{}, with {}", render::count(totals.samples(), "sample"),
                                       render::count(totals.files(), "file"));
  piped ? Output::note("exported " + text)
        : session.output().record(totals, "Exported " + text + "\n");
  if (totals.unfinished() != 0) {
    Output::note(fmt::format("{} had not ended, and will be imported as cancelled",
                             render::count(totals.unfinished(), "job")));
  }
  return {};
}

}  // namespace

Action export_command(Options& options) {
  auto& chosen = options.keep<ExportOptions>();
  options.text("FILE", chosen.file, "", "The file to write, or - for standard output")
      .required()
      .single();
  options.text("--batch", chosen.batch, "NAME", "Only the samples of this batch");
  options.flag("--no-samples", chosen.no_samples, "Leave out the samples' own bytes");
  return [&](Session& session) { return export_store(session, chosen); };
}

}  // namespace tripod::client
