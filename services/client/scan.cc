#include "client/scan.h"

#include <map>
#include <thread>

#include "base/settings.h"
#include "base/text.h"
#include "base/trim.h"
#include "client/commands.h"
#include "client/path_list.h"
#include "client/progress.h"
#include "client/shard_option.h"
#include "client/submitter.h"
#include "render/words.h"

namespace tripod::client {
namespace {

constexpr std::size_t kMaxBatchNameBytes = 200;
constexpr std::chrono::milliseconds kBeforeWatching(400);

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
    const std::vector<Submitted> submitted = TRIPOD_TRY(submit_all());
    if (request_.then == ScanRequest::Then::kReturn) return {};
    progress_.emplace("Analysing");
    expected_ = submitted.size();
    {
      const std::jthread watcher = request_.batch.empty() ? std::jthread() : watch();
      for (const Submitted& sample : submitted) TRIPOD_TRY(follow(sample));
    }
    progress_.reset();
    if (submitted.size() > 1 || met_feed_ || skipped_ > 0) summarize();
    return {};
  }

 private:
  Result<std::vector<Submitted>> submit_all() {
    const std::vector<Input> inputs = find_inputs(request_.paths, session_.settings().data_dir());
    if (inputs.empty()) Output::note("there are no files to analyse");
    // Even a shard that gets nothing has a store to export.
    if (request_.shard.count() != 0) TRIPOD_TRY(session_.connection());
    progress_.emplace("Submitting");
    Submitter submitter(session_, request_);
    std::vector<Submitted> submitted;
    std::size_t elsewhere = 0;
    for (std::size_t done = 0; done < inputs.size(); ++done) {
      progress_->update(done, inputs.size());
      const Input& input = inputs[done];
      const Submitter::Outcome outcome = TRIPOD_TRY(submitter.submit(input));
      if (outcome.full) {
        fail_sample(fmt::format("{} of {} not submitted", inputs.size() - done,
                                render::count(inputs.size(), "file")),
                    outcome.error);
        break;
      }
      if (!outcome.error.empty()) {
        fail_sample(input.path, outcome.error);
      } else if (!outcome.receipt) {
        ++elsewhere;
      } else {
        submitted.push_back({outcome.receipt->job().id(), input.path, input.named});
        if (request_.then == ScanRequest::Then::kReturn)
          print([&] { output_.receipt(*outcome.receipt); });
      }
    }
    progress_.reset();
    if (elsewhere != 0) Output::note(render::count(elsewhere, "file") + " left to other shards");
    return submitted;
  }

  // A batch's jobs end in no particular order, so its bar is fed by tripodd, on a line of its own.
  std::jthread watch() {
    return std::jthread([this](const std::stop_token& stop) {
      if (!pause(kBeforeWatching, stop)) return;
      Session own(session_.settings(), output_);
      (void)watch_batch(own, request_.batch, *progress_, stop);
    });
  }

  void print(const std::function<void()>& write) {
    const auto hidden = progress_->hide();
    write();
  }

  void note(const std::string& text) {
    print([&] { Output::note(text); });
  }

  Result<pb::JobStatus> wait(const Submitted& sample) {
    pb::Request request;
    request.set_wait(sample.job);
    request.set_patient(request_.then == ScanRequest::Then::kPrintLines);
    std::string told;
    const auto progress = [&](const pb::JobStatus& job) {
      // Among many, a job that waits its turn is no news.
      if (job.id() != sample.job ||
          (expected_ > 1 && job.reason().find("paused") == std::string::npos))
        return;
      if (std::exchange(told, job.reason()) != job.reason()) note(sample.name + " " + told);
    };
    return TRIPOD_TRY(TRIPOD_TRY(session_.connection())->call(request, progress)).job();
  }

  Result<> follow(const Submitted& sample) {
    if (output_.is_broken()) return {};
    if (request_.batch.empty()) progress_->update(followed_++, expected_);
    const pb::JobStatus job = TRIPOD_TRY(wait(sample));
    if (job.state() == pb::Job::skipped && !sample.named) {
      ++skipped_;
      return {};
    }
    const auto [first, is_new] = first_names_.emplace(sample.job, sample.name);
    if (!is_new && (job.revision() != 0 || job.feed())) {
      if (sample.named) note(sample.name + " holds the same bytes as " + first->second);
      ++repeated_;
      return {};
    }
    if (job.revision() != 0) {
      const pb::Report report = TRIPOD_TRY(session_.report(job.sha256(), job.revision()));
      const auto hidden = progress_->hide();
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
      const auto hidden = progress_->hide();
      output_.error(fmt::format(
          "{}: {}; its report is provisional, from the rules alone. Once that is put right, "
          "which 'tripod doctor' checks, 'tripod retry {}' completes it",
          sample.name, job.reason(), render::short_hash(job.sha256())));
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
    expected_ += members.size();
    for (const pb::FeedMember& entry : members) {
      const std::string name = feed.name + "!/" + entry.member().name();
      if (entry.job().empty()) {
        --expected_;
        print([&] { output_.error(name + ": " + entry.member().error()); });
      } else {
        TRIPOD_TRY(follow({entry.job(), name}));
      }
    }
    return {};
  }

  void fail_sample(const std::string& name, const std::string& why) {
    print([&] { output_.error(name + ": " + why); });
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
  std::optional<Progress> progress_;
  std::size_t expected_ = 0;  // Files to follow, with the members that are known so far.
  std::size_t followed_ = 0;
  bool met_feed_ = false;
  std::map<std::string, std::string> first_names_;  // By job.
  std::map<pb::Verdict::Label, std::size_t, std::greater<>> labels_;
  std::size_t repeated_ = 0;
  std::size_t skipped_ = 0;
  std::size_t failed_ = 0;
};

Action scanning(Options& options, ScanRequest& request) {
  auto& lists = options.keep<std::vector<std::string>>();
  options.list("PATH", request.paths, "",
               "Apps, directories and feed archives; - for standard input");
  options.list("--from", lists, "LIST", "A file of such paths, one a line; - for standard input");
  options.add(
      "--batch", "NAME", "Name a bulk run, which yields to other jobs",
      [&request](const std::string& word) {
        return batch_name(word).map([&](std::string name) { request.batch = std::move(name); });
      });
  options.add("--shard", "I/N", "Take only part I of N, by hash; I is from 0, or 'auto'",
              [&request](const std::string& word) {
                return parse_shard(word, current_environment()).map([&](const pb::Shard& shard) {
                  request.shard = shard;
                });
              });
  options.flag("--fresh", request.fresh, "Ask the model again, and use no recorded reply");
  options.flag("--replay", request.replay, "Use only the recorded replies, and ask no backend");
  return [&request, &lists, &flags = options.flags()](Session& session) -> Result<> {
    if (request.paths.empty() && lists.empty())
      return fail(
          "PATH is required: name an app, a directory or a feed archive, or give --from LIST");
    for (const std::string& list : lists) {
      std::ranges::move(TRIPOD_TRY(read_path_list(list)), std::back_inserter(request.paths));
    }
    request.rules_only = flags.model_url == "";
    return scan(session, request);
  };
}

}  // namespace

Result<> scan(Session& session, const ScanRequest& request) { return Scan(session, request).run(); }

Result<std::string> batch_name(std::string_view typed) {
  std::string name = to_utf8(trim(typed));
  if (name.empty() || name.size() > kMaxBatchNameBytes || printable(name) != name) {
    return fail("a batch's name must be printable text of 1 to {} bytes", kMaxBatchNameBytes);
  }
  return name;
}

Action scan_command(Options& options) {
  options.formats = render::report_formats();
  return scanning(options, options.keep<ScanRequest>());
}

Action submit_command(Options& options) {
  auto& request = options.keep<ScanRequest>();
  Action action = scanning(options, request);
  request.then = ScanRequest::Then::kReturn;
  const auto wait = [&request](const std::string&) -> Result<> {
    request.then = ScanRequest::Then::kPrintLines;
    return {};
  };
  options.add("--wait", "", "Wait, and print a line for each verdict", wait).is_flag = true;
  return action;
}

}  // namespace tripod::client
