// `tripod audit`: somebody else's report, put through the checks that our own claims pass.
#include <fcntl.h>
#include <unistd.h>

#include "audit/auditor.h"
#include "audit/encoding.h"
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/lower_case.h"
#include "base/settings.h"
#include "base/text.h"
#include "client/chosen_model.h"
#include "client/records.h"
#include "proto/worker.pb.h"
#include "render/consensus.h"
#include "store/samples.h"
#include "tools/commands.h"

namespace tripod::tools {
namespace {

using client::Session;

struct Request {
  std::string report;
  std::string sample;
  bool strict = false;
  bool fresh = false;
  bool replay = false;
};

// A pipe may never end, so no more is read than shows that it is too long.
Result<std::string> read_report(const std::string& path) {
  const UniqueFd file = TRIPOD_TRY(open_file(path == "-" ? "/dev/stdin" : path, O_RDONLY));
  std::string bytes(audit::kMaxReportBytes + 1, '\0');
  std::size_t size = 0;
  for (ssize_t got = 1; got > 0 && size < bytes.size(); size += got) {
    got = TEMP_FAILURE_RETRY(read(file.get(), bytes.data() + size, bytes.size() - size));
    if (got < 0) return fail_errno(path);
  }
  bytes.resize(size);
  return audit::decode(bytes).map_error(
      [&path](const Error& error) { return Error{path + ": " + error.message}; });
}

// A file is analysed by the rules first, unless it has a report: that may be a model's.
Result<pb::Report> report_of(Session& session, const std::string& sample) {
  std::error_code absent;
  if (!std::filesystem::exists(sample, absent)) {
    if (is_hex(lower_case(sample))) return client::find_report(session, sample);
    return fail("{}: there is no such file", sample);
  }
  if (!std::filesystem::is_regular_file(sample, absent)) return fail("{}: not a file", sample);
  const UniqueFd file = TRIPOD_TRY(open_file(sample, O_RDONLY));
  const std::string hash = sha256(TRIPOD_TRY(Buffer::map(file.get())).bytes());
  pb::Report known = TRIPOD_TRY(session.report(hash, 0));
  if (known.has_sample() &&
      exists(store::sample_path(session.settings().data_dir(), hash), absent)) {
    return known;
  }
  TRIPOD_TRY(client::scan(session, {.paths = {sample}, .rules_only = true, .take = [](auto&) {}}));
  known = TRIPOD_TRY(session.report(hash, 0));
  if (!known.has_sample()) return fail("{}: an audit needs one app or program", sample);
  return known;
}

Result<> hear_analysts(Session& session, const pb::ModelSettings& model, const pb::Bundle& bundle,
                       pb::Audit& result) {
  pb::AuditRequest request;
  request.set_sha256(result.sample().sha256());
  *request.mutable_model() = model;
  *request.mutable_table() = audit::table_for(result, bundle);
  if (request.table().claims().empty()) return {};
  request.set_start(true);
  pb::JobStatus job = TRIPOD_TRY(session.ask<pb::AuditProgress>(request)).job();
  if (job.state() == pb::Job::running) {
    pb::Request wait;
    wait.set_wait(job.id());
    job = TRIPOD_TRY(session.call(wait)).job();
  }
  if (job.state() != pb::Job::done) return fail("the analysts did not finish: {}", job.reason());
  request.set_start(false);
  const auto ended = TRIPOD_TRY(session.ask<pb::AuditProgress>(request));
  audit::add_votes(ended.table(), result);
  result.set_model(model.name().empty() ? "default" : model.name());
  *result.mutable_usage() = ended.usage();
  return {};
}

Result<> run(Session& session, const Request& request, bool rules_only) {
  const std::string text = TRIPOD_TRY(read_report(request.report));
  const pb::Settings& settings = session.settings();
  const auto techniques =
      TRIPOD_TRY(knowledge::Techniques::load(settings.overrides(), settings.data_dir()));
  const pb::Report ours = TRIPOD_TRY(report_of(session, request.sample));
  pb::ModelSettings model = TRIPOD_TRY(client::chosen_model(session, rules_only));
  model.set_fresh(model.fresh() || request.fresh);
  model.set_replay(model.replay() || request.replay);
  if (model.fresh() && model.replay()) return fail("--fresh and --replay exclude each other");
  const pb::Welcome& daemon = TRIPOD_TRY(session.connection())->daemon();
  if (const Result<> same = session.check_settings(daemon); !same) {
    client::Output::note(same.error().message);
  }
  pb::BundleRequest wanted;
  wanted.set_sha256(ours.sample().sha256());
  const auto bundle = TRIPOD_TRY(session.ask<pb::Bundle>(wanted));
  const verdict::Ask ask = [&](const pb::Query& query) {
    pb::Question question;
    question.set_sha256(wanted.sha256());
    *question.mutable_query() = query;
    return session.ask<pb::Answer>(question);
  };
  // Otherwise a sample that cannot be read would seem to hold nothing that the report names.
  pb::Query probe;
  probe.set_kind(pb::Query::index);
  if (const pb::Answer answer = TRIPOD_TRY(ask(probe)); !answer.error().empty()) {
    return fail("{}: {}", request.sample, answer.error());
  }
  Result<pb::Audit> result = audit::check_report(text, {bundle, ours, ask}, techniques);
  if (!result) return fail("{}: {}", request.report, result.error().message);
  result->set_report(request.report == "-" ? "standard input" : to_utf8(request.report));

  client::Output& output = session.output();
  const Result<> heard =
      model.url().empty() ? Result<>() : hear_analysts(session, model, bundle, *result);
  if (!heard) result->add_notes(to_utf8(heard.error().message));
  output.record(*result, render::audit_document(*result, output.format_name(), output.style()));
  if (request.strict && std::ranges::count(result->claims(), pb::AuditedClaim::rejected,
                                           &pb::AuditedClaim::outcome) > 0) {
    output.raise_status(client::kExitLabelReached);
  }
  return heard;
}

}  // namespace

client::Action audit_command(client::Options& options) {
  auto& request = options.keep<Request>();
  options.formats = {"text", "json", "markdown", "html"};
  options
      .text("REPORT", request.report, "", "Text, Markdown or Tripod's JSON; - for standard input")
      .required();
  options.text("SAMPLE", request.sample, "", "A file, or the hash of a stored sample").required();
  options.flag("--strict", request.strict, "Exit with 1 if any claim is rejected");
  options.flag("--fresh", request.fresh, "Ask the model again, and use no recorded reply");
  options.flag("--replay", request.replay, "Use only the recorded replies, and ask no backend");
  return [&request, &flags = options.flags()](Session& session) {
    return run(session, request, flags.model_url == "");
  };
}

}  // namespace tripod::tools
