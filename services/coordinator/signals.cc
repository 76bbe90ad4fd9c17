#include "coordinator/signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace tripod::coordinator {

Result<UniqueFd> catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  // Whoever started us may have had it ignored, which would leave no child to reap.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGCHLD}) sigaddset(&signals, number);
  // Under nohup it stays ignored.
  if (struct sigaction hangup{};
      sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    sigaddset(&signals, SIGHUP);
  }
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  UniqueFd fd(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!fd) return fail_errno("cannot catch signals");
  return fd;
}

Signals read_signals(int fd) {
  Signals signals;
  for (signalfd_siginfo signal{}; read(fd, &signal, sizeof signal) > 0;) {
    if (signal.ssi_signo == SIGCHLD) {
      signals.child_ended = true;
    } else {
      signals.stops.push_back(
          fmt::format("SIG{}", sigabbrev_np(static_cast<int>(signal.ssi_signo))));
    }
  }
  return signals;
}

}  // namespace tripod::coordinator
