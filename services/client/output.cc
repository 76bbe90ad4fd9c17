#include "client/output.h"

#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "proto/batch.pb.h"
#include "render/json.h"
#include "render/words.h"

namespace tripod::client {
namespace {

// One line on a sample, from its Report or its Listing.
template <class Record>
std::string verdict_line(const Record& record, std::string_view name) {
  const std::string& package = record.app().package();
  return fmt::format("{}  {:<10}  {}  {}{}\n", render::short_hash(record.sample().sha256()),
                     pb::Verdict::Label_Name(record.verdict().label()),
                     package.empty() ? "-" : printable(package), printable(name),
                     render::around("  (", render::standing(record.analysis()), ")"));
}

std::string job_line(const pb::JobStatus& job) {
  return fmt::format("{}  {:<10}  {}: {}\n", render::short_hash(job.sha256()),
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
  return fmt::format("{}  {:<10}  {}  {}: {}\n", render::short_hash(change.sample().sha256()),
                     word(is.label()), change.package().empty() ? "-" : printable(change.package()),
                     printable(change.name()), printable(render::join(parts, "; ")));
}

}  // namespace

Output::Output(const OutputOptions& options) : options_(options), style_(render::stdout_style()) {
  style_.verbose = options.verbose;
}

void Output::report(const pb::Report& report) {
  judge(report.verdict().label());
  if (options_.document != nullptr) {
    if (documented_.insert(report.sample().sha256()).second) print(document().add(report));
    return;
  }
  print(options_.json ? render::json(report) + "\n"
                      : (printed_ ? "\n" : "") + render::terminal(report, style_));
}

Result<> Output::digest(const pb::Digest& digest, const render::FetchReport& fetch) {
  if (!digest.samples().empty()) judge(digest.samples(0).label());
  if (options_.document == nullptr) {
    print(options_.json ? render::json(digest) + "\n" : render::terminal(digest, style_));
    return {};
  }
  return render::write_batch(*options_.document, {fetch_code_, &digest}, fetch,
                             [this](std::string_view piece) { return print(piece), !broken_; });
}

void Output::finish() {
  if (options_.document == nullptr) return;
  if (document_ || (!printed_ && exit_status_ != kExitError)) print(document().finish());
}

render::Document& Output::document() {
  if (!document_) document_ = options_.document->make({fetch_code_});
  return *document_;
}

void Output::brief(const pb::Report& report) {
  if (!is_text()) return this->report(report);
  judge(report.verdict().label());
  print(
      verdict_line(report, report.sightings().empty() ? "" : report.sightings().rbegin()->name()));
}

void Output::listing(const pb::Listing& listing) {
  judge(listing.verdict().label());
  print(options_.json ? render::json(listing) + "\n" : verdict_line(listing, listing.name()));
}

void Output::rescored(const pb::Rescored& change) {
  judge(change.after().label());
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

void Output::judge(pb::Verdict::Label label) {
  if (options_.fail_on != pb::Verdict::no_label && label >= options_.fail_on) {
    raise_status(kExitLabelReached);
  }
}

}  // namespace tripod::client
