// tripodd: the queue, the supervisor and the store.
#include <unistd.h>

#include "base/process.h"
#include "base/text.h"
#include "bus/launch.h"
#include "coordinator/daemon.h"
#include "coordinator/flags.h"
#include "coordinator/foreman.h"
#include "coordinator/spool_watcher.h"
#include "store/directory.h"

namespace tripod::coordinator {
namespace {

constexpr int kError = 2;

int serve_clients(const pb::Settings& settings) {
  const Log log(settings.log());
  bus::Claim claim{UniqueFd(bus::kLockFd), UniqueFd(bus::kReadyFd)};
  // The client's directory may be one that somebody wants to unmount.
  const Result<Ending> served =
      chdir("/") == 0 ? serve(settings, true, claim, log) : fail_errno("/");
  if (served) return 0;
  log.warn("{}", served.error().message);
  if (claim.starting) (void)write_all(claim.starting.get(), served.error().message);
  return kError;
}

Result<Ending> serve_by_hand(const DaemonFlags& flags) {
  const pb::Settings settings = TRIPOD_TRY(flags.load());
  if (TRIPOD_TRY(programs_of(settings.cluster())).size() < kStageCount &&
      settings.cluster().listen().empty()) {
    return fail("--stages leaves work to other hosts, and so needs --listen");
  }
  TRIPOD_TRY(store::prepare_data_dir(settings.data_dir()));
  if (!settings.spool().empty()) TRIPOD_TRY(prepare_spool(settings));
  bus::Claim claim = TRIPOD_TRY(bus::claim(settings.data_dir()));
  return serve(settings, false, claim, Log(settings.log()));
}

int run(int argc, char** argv) {
  if (pb::Settings settings; bus::was_launched(argc, argv, settings))
    return serve_clients(settings);

  DaemonFlags flags(DaemonFlags::kCoordinator);
  if (const std::optional<int> status = flags.parse(argc, argv)) return *status;
  Result<Ending> served = serve_by_hand(flags);
  if (served == Ending::kRestart) {
    execv(sibling_program("tripodd").c_str(), argv);
    served = fail_errno("cannot start again");
  }
  if (!served) fmt::print(stderr, "tripodd: {}\n", printable(served.error().message));
  return served ? 0 : kError;
}

}  // namespace
}  // namespace tripod::coordinator

int main(int argc, char** argv) { return tripod::coordinator::run(argc, argv); }
