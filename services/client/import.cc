// `tripod import`.
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "client/commands.h"
#include "client/inputs.h"
#include "client/progress.h"
#include "client/session.h"
#include "records/export_file.h"
#include "render/words.h"
#include "store/disk.h"
#include "store/samples.h"

namespace tripod::client {
namespace {

class Import {
 public:
  Import(Session& session, int fd) : session_(session), fd_(fd), reader_(fd) {}

  const pb::Merged& totals() const { return totals_; }

  Result<> run() {
    TRIPOD_TRY(reader_.begin());
    TRIPOD_TRY(session_.prepare());
    struct stat status{};
    fstat(fd_, &status);
    while (true) {
      const pb::ExportFrame frame = TRIPOD_TRY(reader_.next());
      if (frame.has_file()) TRIPOD_TRY(add_file(frame.file()));
      if (frame.has_records()) add_up(TRIPOD_TRY(session_.ask<pb::Merged>(frame.records())));
      if (status.st_size > 0) progress_.update(lseek(fd_, 0, SEEK_CUR) >> 20, status.st_size >> 20);
      // Exports that were joined with cat follow one another.
      if (frame.has_end() && !TRIPOD_TRY(reader_.begin_another())) return {};
    }
  }

 private:
  Result<> add_file(const pb::Sample& file) {
    const std::filesystem::path data_dir = session_.settings().data_dir();
    if (std::error_code absent;
        file_size(store::sample_path(data_dir, file.sha256()), absent) == file.size() && !absent) {
      return reader_.read_bytes(file.size(), [](std::string_view) { return Result<>(); });
    }
    TRIPOD_TRY(store::check_reserve(session_.settings(), file.size()));
    const auto writer = TRIPOD_TRY(store::SampleWriter::create(data_dir));
    TRIPOD_TRY(reader_.read_bytes(
        file.size(), [&](std::string_view block) { return writer->add(as_bytes(block)); }));
    if (writer->sha256() != file.sha256()) {
      const auto hidden = progress_.hide();
      session_.output().error(
          fmt::format("the bytes of {} are damaged, and are left out", file.sha256()));
      return {};
    }
    TRIPOD_TRY(writer->commit());
    totals_.set_files(totals_.files() + 1);
    return {};
  }

  void add_up(const pb::Merged& more) {
    const auto& reflection = *pb::Merged::GetReflection();
    for (int at = 0; at < pb::Merged::descriptor()->field_count(); ++at) {
      const auto* field = pb::Merged::descriptor()->field(at);
      reflection.SetUInt64(
          &totals_, field,
          reflection.GetUInt64(totals_, field) + reflection.GetUInt64(more, field));
    }
  }

  Session& session_;
  int fd_;
  records::ExportReader reader_;
  Progress progress_{"Importing MiB"};
  pb::Merged totals_;
};

std::string describe(const std::string& name, const pb::Merged& merged) {
  const auto some = [](std::uint64_t count, std::string_view what) {
    return count == 0 ? "" : render::count(count, what);
  };
  const std::string added = render::join(
      {some(merged.new_samples(), "sample"), some(merged.files(), "file"),
       some(merged.reports(), "report"), some(merged.sightings(), "sighting"),
       some(merged.case_records(), "case record"), some(merged.allowances(), "allowance")});
  return fmt::format("{}: {}; {}\n", printable(name), render::count(merged.samples(), "sample"),
                     added.empty() ? "nothing is new" : "new: " + added);
}

Result<> import_file(Session& session, const std::string& name) {
  if (std::error_code absent; std::filesystem::is_directory(name, absent)) {
    return fail(
        "it is a directory; name the exports in it, or write one with 'tripod --data-dir DIR "
        "export FILE'");
  }
  const UniqueFd file = TRIPOD_TRY(open_stream(name));
  pb::Merged totals;
  Result<> done = [&] {
    Import import(session, file.get());
    Result<> result = import.run();
    totals = import.totals();
    return result;
  }();
  if (done) session.output().record(totals, describe(name, totals));
  if (done || totals.samples() == 0) return done;
  return fail("{}; the {} before that are merged, and importing again is safe",
              done.error().message, render::count(totals.samples(), "sample"));
}

}  // namespace

Action import_command(Options& options) {
  auto& files = options.keep<std::vector<std::string>>();
  options.list("FILE", files, "", "What 'tripod export' wrote, or - for standard input").required();
  return [&](Session& session) {
    for (const std::string& name : files) {
      if (const Result<> done = import_file(session, name); !done)
        session.output().error(name + ": " + done.error().message);
    }
    return Result<>();
  };
}

}  // namespace tripod::client
