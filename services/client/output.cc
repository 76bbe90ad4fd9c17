#include "client/output.h"

#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "render/json.h"
#include "render/words.h"

namespace tripod::client {
namespace {

// One line on a sample, from its Report or its Listing.
template <class Record>
std::string verdict_line(const Record& record, std::string_view name) {
  const std::string& package = record.app().package();
  return fmt::format("{}  {:<10}  {}  {}{}\n", record.sample().sha256().substr(0, kShortHash),
                     pb::Verdict::Label_Name(record.verdict().label()),
                     package.empty() ? "-" : printable(package), printable(name),
                     record.analysis() == pb::Report::provisional ? "  (provisional)" : "");
}

std::string job_line(const pb::JobStatus& job) {
  return fmt::format("{}  {:<10}  {}: {}\n", job.sha256().substr(0, kShortHash),
                     pb::Job::State_Name(job.state()), printable(job.name()),
                     printable(job.reason()));
}

std::string change_line(const pb::Rescored& change) {
  const pb::Verdict& was = change.before();
  const pb::Verdict& is = change.after();
  std::vector<std::string> parts;
  const auto note = [&](std::string_view what, const auto& before, const auto& after) {
    if (before != after) parts.push_back(fmt::format("{} {} -> {}", what, before, after));
  };
  const auto word = [](pb::Verdict::Label label) { return pb::Verdict::Label_Name(label); };
  note("label", word(was.label()), word(is.label()));
  if (!was.category().empty() && !is.category().empty())
    note("category", was.category(), is.category());
  note("rules", word(was.rules_label()), word(is.rules_label()));
  note("policy", word(was.policy_label()), word(is.policy_label()));
  note("score", was.score(), is.score());
  parts.push_back(render::around("gained ", render::join(change.gained())));
  parts.push_back(render::around("lost ", render::join(change.lost())));
  note("revision", change.earlier_revision(), change.revision());
  return fmt::format("{}  {:<10}  {}  {}: {}\n", change.sample().sha256().substr(0, kShortHash),
                     word(is.label()), change.package().empty() ? "-" : printable(change.package()),
                     printable(change.name()), printable(render::join(parts, "; ")));
}

}  // namespace

Output::Output(const OutputOptions& options) : options_(options), style_(render::stdout_style()) {
  style_.verbose = options.verbose;
}

void Output::report(const pb::Report& report) {
  judge(report.verdict());
  print(options_.json ? render::json(report) + "\n"
                      : (printed_ ? "\n" : "") + render::terminal(report, style_));
}

void Output::brief(const pb::Report& report) {
  if (options_.json) return this->report(report);
  judge(report.verdict());
  print(
      verdict_line(report, report.sightings().empty() ? "" : report.sightings().rbegin()->name()));
}

void Output::listing(const pb::Listing& listing) {
  judge(listing.verdict());
  print(options_.json ? render::json(listing) + "\n" : verdict_line(listing, listing.name()));
}

void Output::rescored(const pb::Rescored& change) {
  judge(change.after());
  print(options_.json ? render::json(change) + "\n" : change_line(change));
}

void Output::allowance(const pb::Allowance& allowance) {
  if (options_.json) return print(render::json(allowance) + "\n");
  print(printable(fmt::format("{}  {}  {}: {}", allowance.id(), allowance.rule(),
                              render::scope(allowance), allowance.reason())) +
        "\n");
}

void Output::receipt(const pb::Receipt& receipt) {
  print(options_.json
            ? render::json(receipt) + "\n"
            : fmt::format("{}  {}\n", receipt.sample().sha256(), printable(receipt.job().name())));
}

void Output::job(const pb::JobStatus& job) {
  print(options_.json ? render::json(job) + "\n" : job_line(job));
}

void Output::status(const pb::Status& status) {
  if (options_.json) return print(render::json(status) + "\n");
  const pb::Totals& totals = status.totals();
  std::string text = fmt::format("Data    {}\n", printable(status.data_dir()));
  text += fmt::format(
      "Daemon  pid {}, {}\n", status.pid(),
      status.automatic() ? "started by a client; it exits when idle" : "runs until it is stopped");
  text += render::around("Spool   ", printable(status.spool()), "\n");
  text += fmt::format("Jobs    {} running, {} done, {} failed, {} skipped, {} cancelled\n",
                      totals.running(), totals.done(), totals.failed(), totals.skipped(),
                      totals.cancelled());
  if (!status.jobs().empty()) text += "\n";
  for (const pb::JobStatus& job : status.jobs()) text += job_line(job);
  print(text);
}

void Output::record(const google::protobuf::Message& message, std::string_view text) {
  options_.json ? print(render::json(message) + "\n") : print(text);
}

void Output::note(std::string_view text) {
  (void)write_all(STDERR_FILENO, fmt::format("tripod: {}\n", printable(text)));
}

void Output::error(std::string_view text) {
  note(text);
  exit_status_ = kExitError;
}

void Output::print(std::string_view text) {
  if (broken_) return;
  printed_ = true;
  const Result<> written = write_all(STDOUT_FILENO, text);
  broken_ = !written;
  if (broken_) error("standard output: " + written.error().message);
}

void Output::judge(const pb::Verdict& verdict) {
  if (options_.fail_on != pb::Verdict::no_label && verdict.label() >= options_.fail_on) {
    raise_status(kExitLabelReached);
  }
}

}  // namespace tripod::client
