#include "tools/trial.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "client/scan.h"
#include "store/directory.h"
#include "tools/knowledge.h"

namespace tripod::tools {
namespace {

namespace fs = std::filesystem;

// While it lives, an interruption stops the trial's daemon too. That would otherwise finish its
// jobs, and pay a model for results that nobody will read.
class DaemonLeash {
 public:
  explicit DaemonLeash(pid_t pid) {
    daemon() = pid;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      if (std::signal(number, stop) == SIG_IGN) (void)std::signal(number, SIG_IGN);
    }
  }
  DaemonLeash(const DaemonLeash&) = delete;
  DaemonLeash& operator=(const DaemonLeash&) = delete;
  ~DaemonLeash() { daemon() = 0; }

 private:
  static std::atomic<pid_t>& daemon() {
    static std::atomic<pid_t> pid;
    return pid;
  }

  static void stop(int number) {
    if (const pid_t pid = daemon(); pid > 0) kill(pid, SIGTERM);
    (void)std::signal(number, SIG_DFL);
    (void)raise(number);
  }
};

Result<> remove_store(const fs::path& store) {
  std::error_code error;
  fs::remove_all(store, error);
  if (error) return fail("cannot remove {}: {}", store.native(), error.message());
  return {};
}

Result<> scan_in(const pb::Settings& settings, const client::ScanRequest& request) {
  client::Output output({});
  client::Session session(settings, output);
  const pid_t daemon = TRIPOD_TRY(session.connection())->daemon().pid();
  const DaemonLeash leash(daemon);
  Result<> scanned = client::scan(session, request);
  if (!scanned) kill(daemon, SIGTERM);
  return scanned;
}

}  // namespace

Result<> run_trial(pb::Settings settings, const std::vector<std::string>& files,
                   std::function<void(const pb::Report&)> take) {
  const fs::path home = settings.data_dir();
  TRIPOD_TRY(store::prepare_data_dir(home));
  const UniqueFd lock = TRIPOD_TRY(open_file(home / "eval.lock", O_WRONLY | O_CREAT));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    client::Output::note("waiting for another 'tripod eval' in this data directory");
    if (flock(lock.get(), LOCK_EX) != 0) return fail_errno("cannot lock eval.lock");
  }
  const fs::path scratch = home / "eval.tmp";
  TRIPOD_TRY(remove_store(scratch));
  TRIPOD_TRY(copy_knowledge(home, scratch));
  settings.set_data_dir(scratch);
  const Result<> scanned = scan_in(settings, {.paths = files, .take = std::move(take)});
  const Result<> removed = remove_store(scratch);
  return scanned ? removed : scanned;
}

}  // namespace tripod::tools
