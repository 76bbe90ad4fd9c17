#include "client/scan.h"

#include <map>

#include "base/settings.h"
#include "base/text.h"
#include "client/commands.h"
#include "client/inputs.h"
#include "extractor/admission.h"
#include "render/words.h"
#include "store/samples.h"
#include "store/timestamp.h"

namespace tripod::client {
namespace {

struct Submitted {
  std::string job;
  std::string name;
  bool named = false;  // Then it is an error for it not to be an app.
};

class Scan {
 public:
  Scan(Session& session, const ScanRequest& request)
      : session_(session), output_(session.output()), request_(request) {}

  Result<> run() {
    std::vector<Submitted> submitted;
    const std::vector<Input> inputs = find_inputs(request_.paths, session_.settings().data_dir());
    if (inputs.empty()) Output::note("there are no files to analyse");
    for (const Input& input : inputs) TRIPOD_TRY(submit(input, submitted));
    if (request_.then == ScanRequest::Then::kReturn) return {};
    for (const Submitted& sample : submitted) TRIPOD_TRY(follow(sample));
    if (submitted.size() > 1 || met_feed_ || skipped_ > 0) summarize();
    return {};
  }

 private:
  Result<> submit(const Input& input, std::vector<Submitted>& submitted) {
    const auto give_up = [&](const Error& error) {
      fail_sample(input.path, error.message);
      return Result<>();
    };
    const Result<UniqueFd> file = open_input(input);
    if (!file) return give_up(file.error());
    const pb::Settings& settings = session_.settings();
    const Result<> fits = extractor::check_size(file->get(), settings.extractor());
    if (!fits) return give_up(fits.error());
    TRIPOD_TRY(session_.prepare());
    const auto stored = store::add_sample(settings.data_dir(), file->get());
    if (!stored) return give_up(stored.error());
    const pb::Welcome& daemon = TRIPOD_TRY(session_.connection())->daemon();
    if (!std::exchange(compared_settings_, true)) {
      if (const Result<> same = session_.check_settings(daemon); !same)
        Output::note(same.error().message);
    }

    pb::Request request;
    pb::Submission& submission = *request.mutable_submit();
    submission.set_sha256(stored->sha256);
    submission.set_bulk(!request_.batch.empty());
    submission.mutable_sighting()->set_time(store::timestamp());
    submission.mutable_sighting()->set_name(to_utf8(input.path));
    submission.mutable_sighting()->set_batch(to_utf8(request_.batch));
    if (request_.rules_only || !settings.model().url().empty()) {
      *submission.mutable_model() = settings.model();
      submission.mutable_model()->clear_key();
    }
    if (request_.fresh || request_.replay) TRIPOD_TRY(use_record_as_asked(daemon, submission));
    pb::Receipt receipt;
    *receipt.mutable_job() = TRIPOD_TRY(session_.call(request)).job();
    receipt.mutable_sample()->set_sha256(stored->sha256);
    receipt.mutable_sample()->set_size(stored->size);
    if (request_.then == ScanRequest::Then::kReturn) output_.receipt(receipt);
    submitted.push_back({receipt.job().id(), input.path, input.named});
    return {};
  }

  Result<> use_record_as_asked(const pb::Welcome& daemon, pb::Submission& submission) const {
    if (request_.fresh && request_.replay) return fail("--fresh and --replay exclude each other");
    if (!submission.has_model() && !daemon.automatic()) {
      *submission.mutable_model() = daemon.settings().model();
    }
    if (submission.model().url().empty()) {
      return request_.fresh ? Result<>() : fail("--replay needs the --model-url that was used");
    }
    submission.mutable_model()->set_fresh(request_.fresh);
    submission.mutable_model()->set_replay(request_.replay);
    return {};
  }

  Result<pb::JobStatus> wait(const Submitted& sample) {
    pb::Request request;
    request.set_wait(sample.job);
    std::string told;
    const auto progress = [&](const pb::JobStatus& job) {
      if (job.id() != sample.job) return;
      if (std::exchange(told, job.reason()) != job.reason()) Output::note(sample.name + " " + told);
    };
    return TRIPOD_TRY(TRIPOD_TRY(session_.connection())->call(request, progress)).job();
  }

  Result<> follow(const Submitted& sample) {
    if (output_.is_broken()) return {};
    const pb::JobStatus job = TRIPOD_TRY(wait(sample));
    if (job.state() == pb::Job::skipped && !sample.named) {
      ++skipped_;
      return {};
    }
    const auto [first, is_new] = first_names_.emplace(sample.job, sample.name);
    if (!is_new && (job.revision() != 0 || job.feed())) {
      if (sample.named) Output::note(sample.name + " holds the same bytes as " + first->second);
      ++repeated_;
      return {};
    }
    if (job.revision() != 0) {
      const pb::Report report = TRIPOD_TRY(session_.report(job.sha256(), job.revision()));
      if (request_.take) {
        request_.take(report);
      } else if (request_.then == ScanRequest::Then::kPrintLines) {
        output_.brief(report);
      } else {
        output_.report(report);
      }
      ++labels_[report.verdict().label()];
    }
    if (job.feed()) TRIPOD_TRY(follow_members(sample, job));
    if (job.state() == pb::Job::done) return {};
    if (job.revision() == 0) {
      fail_sample(sample.name, job.reason());
    } else {
      output_.error(
          fmt::format("{}: {}; its report is provisional, from the rules alone, and 'tripod retry "
                      "{}' completes it",
                      sample.name, job.reason(), job.sha256().substr(0, kShortHash)));
    }
    return {};
  }

  Result<> follow_members(const Submitted& feed, const pb::JobStatus& job) {
    met_feed_ = true;
    pb::Request request;
    request.mutable_members()->set_job(job.id());
    std::vector<pb::FeedMember> members;
    TRIPOD_TRY(session_.pages(request, [&](const pb::Reply& page) {
      members.insert(members.end(), page.members().begin(), page.members().end());
      return true;
    }));
    members.resize(std::min<std::size_t>(members.size(), job.members()));
    for (const pb::FeedMember& entry : members) {
      const std::string name = feed.name + "!/" + entry.member().name();
      if (entry.job().empty()) {
        output_.error(name + ": " + entry.member().error());
      } else {
        TRIPOD_TRY(follow({entry.job(), name}));
      }
    }
    return {};
  }

  void fail_sample(const std::string& name, const std::string& why) {
    output_.error(name + ": " + why);
    ++failed_;
  }

  void summarize() const {
    std::vector<std::string> labels;
    std::size_t analysed = 0;
    for (const auto& [label, count] : labels_) {
      labels.push_back(fmt::format("{} {}", count, pb::Verdict::Label_Name(label)));
      analysed += count;
    }
    const auto part = [](std::size_t count, std::string_view what) {
      return count == 0 ? "" : fmt::format("{} {}", count, what);
    };
    Output::note(render::join(
        {fmt::format("{} analysed{}", analysed, render::around(" (", render::join(labels), ")")),
         part(repeated_, "repeated"), part(skipped_, "skipped (not Android)"),
         part(failed_, "failed")}));
  }

  Session& session_;
  Output& output_;
  const ScanRequest& request_;
  bool compared_settings_ = false;
  bool met_feed_ = false;
  std::map<std::string, std::string> first_names_;  // By job.
  std::map<pb::Verdict::Label, std::size_t, std::greater<>> labels_;
  std::size_t repeated_ = 0;
  std::size_t skipped_ = 0;
  std::size_t failed_ = 0;
};

ScanRequest& scan_options(Options& options) {
  auto& request = options.keep<ScanRequest>();
  options.list("PATH", request.paths, "", "Apps, directories and feed archives").required();
  options.text("--batch", request.batch, "NAME", "Name a bulk run, which yields to other jobs");
  options.flag("--fresh", request.fresh, "Ask the model again, and use no recorded reply");
  options.flag("--replay", request.replay, "Use only the recorded replies, and ask no backend");
  return request;
}

Action scanning(ScanRequest& request, const SettingsFlags& flags) {
  return [&](Session& session) {
    request.rules_only = flags.model_url == "";
    return scan(session, request);
  };
}

}  // namespace

Result<> scan(Session& session, const ScanRequest& request) { return Scan(session, request).run(); }

Action scan_command(Options& options) { return scanning(scan_options(options), options.flags()); }

Action submit_command(Options& options) {
  ScanRequest& request = scan_options(options);
  request.then = ScanRequest::Then::kReturn;
  const auto wait = [&request](const std::string&) -> Result<> {
    request.then = ScanRequest::Then::kPrintLines;
    return {};
  };
  options.add("--wait", "", "Wait, and print a line for each verdict", wait).is_flag = true;
  return scanning(request, options.flags());
}

}  // namespace tripod::client
