// tripod-extractor-jail: runs one outside tool on one file, in the sandbox of tool_sandbox.h, and
// keeps its limits from outside. It reads the file from descriptor 0 and a JailPlan from 3, and
// writes what the tool listed to 1, and why it failed, if it did, to 2. It parses neither.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>

#include "base/process.h"
#include "base/split.h"
#include "extractor/outside_tools.h"
#include "extractor/restrictions.h"
#include "extractor/tool_sandbox.h"

namespace tripod::extractor {
namespace {

namespace fs = std::filesystem;

constexpr int kPlanFd = 3;
constexpr std::size_t kMaxProcesses = 64;
constexpr std::size_t kMaxFiles = 100'000;
constexpr timespec kBetweenChecks{0, 100'000'000};
constexpr off_t kQuotedBytes = 400;

Result<> copy_all(int from, int to) {
  for (off_t at = 0;;) {
    const ssize_t copied = sendfile(to, from, &at, 1 << 30);
    if (copied == 0) return {};
    if (copied < 0) return fail_errno("cannot copy a file for the tool");
  }
}

struct Use {
  std::size_t processes = 0;
  std::uint64_t memory_bytes = 0;
};

Use use_of_group(pid_t group) {
  // Counted from the state, which follows the name: see proc(5).
  constexpr std::size_t kGroupField = 2;
  constexpr std::size_t kResidentField = 21;
  Use use;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", gone)) {
    if (std::isdigit(static_cast<unsigned char>(entry.path().filename().native()[0])) == 0)
      continue;
    const std::string stat = read_file(entry.path() / "stat").value_or("");
    const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
    if (fields.size() <= kResidentField + 1 || fields[kGroupField + 1] != std::to_string(group)) {
      continue;
    }
    ++use.processes;
    use.memory_bytes += std::stoull(std::string(fields[kResidentField + 1])) * getpagesize();
  }
  return use;
}

// The plain files under `folder`, sorted. The tool may be changing them meanwhile.
Result<std::vector<fs::path>> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::size_t entries = 0;
  std::uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    std::error_code unsized;
    if (const std::uint64_t size = at->file_size(unsized); !unsized) {
      files.push_back(at->path());
      bytes += size;
    }
    if (++entries > kMaxFiles || bytes > kMaxToolOutputBytes) {
      return fail("wrote more than {} files or {} MiB", kMaxFiles, kMaxToolOutputBytes >> 20);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    return fail("made a folder that cannot be read: {}", error.message());
  }
  std::ranges::sort(files);
  return files;
}

class Jail {
 public:
  Jail(pb::JailPlan plan, fs::path work)
      : plan_(std::move(plan)), work_(std::move(work)), output_(work_ / "output") {}
  Jail(const Jail&) = delete;
  Jail& operator=(const Jail&) = delete;
  ~Jail() {
    // The tool may have made folders that not even their owner can enter.
    std::error_code ignored;
    for (fs::recursive_directory_iterator at(work_, ignored), end; at != end;
         at.increment(ignored)) {
      if (fs::is_directory(at->symlink_status(ignored)))
        fs::permissions(*at, fs::perms::owner_all, ignored);
    }
    fs::remove_all(work_, ignored);
  }

  Result<> run() {
    const UniqueFd input = TRIPOD_TRY(open_file(work_ / plan_.input_name(), O_WRONLY | O_CREAT));
    TRIPOD_TRY(copy_all(STDIN_FILENO, input.get()));
    log_ = TRIPOD_TRY(open_file(work_ / "log", O_RDWR | O_CREAT));
    if (mkdir(output_.c_str(), 0700) != 0) return fail_errno(output_.native());

    sigemptyset(&awaited_);
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&awaited_, signal);
    sigprocmask(SIG_BLOCK, &awaited_, nullptr);
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
      return fail_errno("prctl");
    }
    const pid_t tool = fork();
    if (tool < 0) return fail_errno("cannot start it");
    if (tool == 0) {
      fmt::print(stderr, "{}\n", become_tool().error().message);
      _exit(1);
    }
    setpgid(tool, tool);
    const Result<> watched = watch(tool);
    kill(-tool, SIGKILL);
    while (wait(nullptr) > 0) {
    }
    const Result<> handed = hand_over();
    return watched ? handed : watched;
  }

 private:
  Result<> hand_over() const {
    for (const fs::path& file : TRIPOD_TRY(files_in(output_))) {
      TRIPOD_TRY(copy_all(TRIPOD_TRY(open_file(file, O_RDONLY)).get(), STDOUT_FILENO));
      TRIPOD_TRY(write_all(STDOUT_FILENO, "\n"));
    }
    return {};
  }

  void set_environment() const {
    clearenv();
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
    setenv("LANG", "C.UTF-8", 1);
    for (const char* name : {"HOME", "TMPDIR"}) setenv(name, work_.c_str(), 1);
    // A JVM sizes its heap by the machine's memory, and takes neither folder from above.
    const std::string java = fmt::format(
        "-Xms8m -Xmx{0}m -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 "
        "'-Duser.home={1}' '-Djava.io.tmpdir={1}'",
        plan_.memory_mib() / 2, work_.native());
    setenv("JAVA_TOOL_OPTIONS", java.c_str(), 1);
    for (const std::string& line : plan_.tool().environment()) putenv(strdup(line.c_str()));
  }

  // Returns only with an error.
  Result<> become_tool() const {
    std::vector<char*> command;
    for (const std::string& word : plan_.tool().command()) {
      command.push_back(strdup(
          fill_in(word, {{"file", work_ / plan_.input_name()}, {"output", output_}}).c_str()));
    }
    command.push_back(nullptr);
    // What a tool that writes files prints is only its progress.
    if (uses(plan_.tool(), "output")) dup2(log_.get(), STDOUT_FILENO);
    dup2(log_.get(), STDERR_FILENO);
    dup2(TRIPOD_TRY(open_file("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
    close_range(kPlanFd, ~0U, CLOSE_RANGE_CLOEXEC);
    sigprocmask(SIG_UNBLOCK, &awaited_, nullptr);
    if (setpgid(0, 0) != 0 || chdir(work_.c_str()) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0) {
      return fail_errno("cannot prepare its process");
    }
    set_environment();
    TRIPOD_TRY(confine_tool(plan_, work_));
    // Last, since a build with sanitizers is already over it.
    TRIPOD_TRY(lower_limit(RLIMIT_DATA, std::uint64_t{plan_.memory_mib()} << 20));
    execv(command[0], command.data());
    return fail_errno("cannot run " + plan_.tool().command(0));
  }

  Result<> watch(pid_t tool) const {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::seconds(plan_.timeout_seconds());
    for (auto next_check = Clock::now(), next_count = next_check;;) {
      const int signal = sigtimedwait(&awaited_, nullptr, &kBetweenChecks);
      if (signal > 0 && signal != SIGCHLD) return fail("was stopped");
      int status = 0;
      for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended != tool) continue;
        if (status == 0) return {};
        return fail("{}{}", describe_exit(status), last_words());
      }
      if (Clock::now() > deadline) {
        return fail("did not finish in {} s (extractor.timeout_seconds)", plan_.timeout_seconds());
      }
      const auto now = Clock::now();
      if (now < next_check) continue;
      next_check = now + std::chrono::nanoseconds(kBetweenChecks.tv_nsec);
      const Use use = use_of_group(tool);
      if (use.processes > kMaxProcesses) return fail("ran over {} processes", kMaxProcesses);
      if (use.memory_bytes >> 20 > plan_.memory_mib()) {
        return fail("needed more than {} MiB of memory (extractor.memory_mib)", plan_.memory_mib());
      }
      if (now < next_count) continue;
      TRIPOD_TRY(files_in(work_));
      // There can be thousands, so counting them is kept to a tenth of the time.
      next_count = now + 10 * (Clock::now() - now);
    }
  }

  // The folder's random name is left out, since reports and prompts quote this.
  std::string last_words() const {
    const off_t size = lseek(log_.get(), 0, SEEK_END);
    std::string tail(std::clamp<off_t>(size, 0, 16 * kQuotedBytes), '\0');
    if (pread(log_.get(), tail.data(), tail.size(), size - std::ssize(tail)) <= 0) return "";
    std::string words;
    for (const std::string_view line : split(tail, '\n')) {
      if (line.starts_with("Picked up JAVA_TOOL_OPTIONS") || line.starts_with('\t')) continue;
      if (!line.empty()) words.append(words.empty() ? "" : " ").append(line);
    }
    for (auto at = words.find(work_); at != words.npos; at = words.find(work_, at)) {
      words.erase(at + 1, work_.native().size() - 1)[at] = '.';
    }
    words.erase(0, std::max<off_t>(std::ssize(words) - kQuotedBytes, 0));
    return words.empty() ? words : ": " + words;
  }

  pb::JailPlan plan_;
  fs::path work_;
  fs::path output_;
  UniqueFd log_;
  sigset_t awaited_{};
};

Result<> run() {
  pb::JailPlan plan;
  if (!plan.ParseFromFileDescriptor(kPlanFd) || plan.tool().command().empty()) {
    return fail("This program is started by tripod and tripodd, not by hand.");
  }
  std::error_code error;
  std::string work = fs::absolute(fs::temp_directory_path(error) / "tripod-tool-XXXXXX");
  if (error || mkdtemp(work.data()) == nullptr) {
    return fail("has no folder to work in; set TMPDIR to one that can be written");
  }
  return Jail(std::move(plan), work).run();
}

}  // namespace
}  // namespace tripod::extractor

int main() {
  const tripod::Result<> done = tripod::extractor::run();
  if (!done) fmt::print(stderr, "{}", done.error().message);
  return done ? 0 : 1;
}
