#include "extractor/child.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/heap.h"
#include "base/process.h"
#include "base/text.h"
#include "base/yaml.h"
#include "extractor/contract.h"
#include "rules/yaml_files.h"

namespace tripod::extractor {
namespace {

namespace fs = std::filesystem;
using Status = Channel::Status;

constexpr std::size_t kMaxErrorBytes = 1000;

// Errors leave the path out: the caller knows the name that the user knows.
Result<UniqueFd> open_sample(const fs::path& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  UniqueFd file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return fail_errno("cannot open it");
  if (S_ISDIR(status.st_mode)) return fail("it is a directory");
  if (!S_ISREG(status.st_mode)) return fail("it is not a regular file: save it to one first");
  return file;
}

}  // namespace

tl::unexpected<pb::Failure> failure(pb::Failure::Cause cause, std::string_view message) {
  pb::Failure made;
  made.set_cause(cause);
  made.set_message(shorten(to_utf8(message), kMaxErrorBytes));
  return tl::unexpected(std::move(made));
}

ChildPlan plain_plan(const pb::ExtractorSettings& limits) {
  return {sibling_program("tripod-extractor-child"),
          {},
          limits,
          sibling_program("tripod-extractor-native")};
}

Result<ChildPlan> sample_plan(const pb::Settings& settings) {
  ChildPlan plan = plain_plan(settings.extractor());
  for (const fs::path& file :
       TRIPOD_TRY(rules::yaml_files(settings.overrides(), "android/catalogue"))) {
    pb::Catalogue additions;
    TRIPOD_TRY(read_yaml_file(file, additions));
    plan.setup.mutable_catalogue()->MergeFrom(additions);
  }
  return plan;
}

ChildPlan feed_plan(const pb::Settings& settings) {
  ChildPlan plan{sibling_program("tripod-extractor-feed"), {}, settings.extractor()};
  *plan.setup.mutable_passwords() = settings.feeds().passwords();
  return plan;
}

Outcome<std::unique_ptr<Child>> Child::start(const ChildPlan& plan, const fs::path& sample) {
  Result<UniqueFd> file = open_sample(sample);
  if (!file) return failure(pb::Failure::internal, file.error().message);
  auto child = std::make_unique<Child>(*std::move(file), plan.limits);
  TRIPOD_TRY(child->launch(plan.program, plan.setup));
  if (!plan.native_program.empty()) child->plan_ = plan;
  return child;
}

Child::Child(UniqueFd sample, pb::ExtractorSettings limits)
    : sample_(std::move(sample)), limits_(std::move(limits)) {}

Result<> Child::spawn(const fs::path& program) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return fail_errno("cannot make a socket pair");
  }
  socket_ = UniqueFd(ends[0]);
  channel_ = Channel(socket_.get());
  const UniqueFd theirs(ends[1]);
  static_assert(kSampleFd == 0 && kSocketFd == 1);
  SpawnOptions options{.descriptors = {sample_.get(), theirs.get()},
                       .environment = std::vector{std::string(kHeapTuning)},
                       .new_session = true};
  if (kSanitized) options.descriptors.push_back(STDERR_FILENO);
  pid_ = TRIPOD_TRY(tripod::spawn({program, std::to_string(limits_.memory_mib())}, options));
  return {};
}

Outcome<void> Child::launch(const fs::path& program, const pb::ChildSetup& setup) {
  stop();
  if (const Result<> spawned = spawn(program); !spawned)
    return failure(pb::Failure::internal, spawned.error().message);
  start_clock();
  auto greeting = receive();
  if (greeting && !greeting->confined()) greeting = reject();
  if (!greeting) {
    return failure(pb::Failure::internal, "no sandbox could be set up, so nothing was read: " +
                                              greeting.error().message());
  }
  if (const Status sent = channel_.send(setup); sent != Status::kOk) return explain(sent);
  return {};
}

Child::~Child() { stop(); }

Outcome<pb::ChildReply> Child::ask(const pb::ChildRequest& request,
                                   pb::ChildReply::OutcomeCase expected) {
  start_clock();
  if (const Status sent = channel_.send(request); sent != Status::kOk) return explain(sent);
  auto reply = receive();
  if (reply && reply->needs_native() && plan_) return ask_native(request, expected);
  if (reply && reply->outcome_case() != expected) return reject();
  return reply;
}

Outcome<pb::ChildReply> Child::ask_native(const pb::ChildRequest& request,
                                          pb::ChildReply::OutcomeCase expected) {
  ChildPlan plan = *std::exchange(plan_, std::nullopt);
  TRIPOD_TRY(launch(plan.native_program, plan.setup));
  auto reply = ask(request, expected);
  if (reply || reply.error().cause() != pb::Failure::sample || !request.has_extract()) return reply;
  // One hostile library must not lose the app's report.
  plan.setup.set_native_failure(reply.error().message());
  TRIPOD_TRY(launch(plan.program, plan.setup));
  auto rest = ask(request, expected);
  if (rest && rest->extraction().has_bundle()) return rest;
  stop();
  return reply;
}

Outcome<pb::ChildReply> Child::receive() {
  pb::ChildReply reply;
  if (const Status got = channel_.receive(reply); got != Status::kOk) return explain(got);
  if (reply.has_error()) return failure(pb::Failure::sample, reply.error());
  return reply;
}

Outcome<pb::Answer> Child::answer(const pb::Query& query) {
  pb::ChildRequest request;
  *request.mutable_query() = query;
  pb::Answer answer =
      std::move(*TRIPOD_TRY(ask(request, pb::ChildReply::kAnswer)).mutable_answer());
  // Whoever follows the pages must come to an end.
  if (answer.next() != 0 && answer.next() <= query.start()) return reject();
  return answer;
}

tl::unexpected<pb::Failure> Child::reject() { return explain(Status::kMalformed); }

void Child::start_clock() {
  channel_.set_deadline(Channel::Clock::now() + std::chrono::seconds(limits_.timeout_seconds()));
}

tl::unexpected<pb::Failure> Child::explain(Status status) {
  const int exit = stop();
  const auto blame_sample = [](const std::string& what) {
    return failure(pb::Failure::sample, "the extractor " + what);
  };
  if (status == Status::kTimedOut) {
    return blame_sample(fmt::format("did not finish in {} s (extractor.timeout_seconds)",
                                    limits_.timeout_seconds()));
  }
  if (status != Status::kClosed) return blame_sample("sent a malformed or oversized reply");
  if (WIFEXITED(exit) && WEXITSTATUS(exit) == kOutOfMemoryStatus) {
    return blame_sample(fmt::format("needed more than {} MiB of memory (extractor.memory_mib)",
                                    limits_.memory_mib()));
  }
  // These come from an operator or the kernel, so another attempt may succeed.
  if (WIFSIGNALED(exit) && (WTERMSIG(exit) == SIGKILL || WTERMSIG(exit) == SIGTERM)) {
    return failure(pb::Failure::internal, "the extractor " + describe_exit(exit));
  }
  return blame_sample("crashed: it " + describe_exit(exit));
}

int Child::stop() {
  int status = 0;
  if (pid_ == 0) return status;
  // A child that is already dying keeps the status that it died with.
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = 0;
  return status;
}

}  // namespace tripod::extractor
