// tripod-model-server: runs llama-server for tripodd, and watches it.
//
// Its standard output is a socket to tripodd. It sends a LocalEndpoint when the model is loaded,
// and one with an error if the server fails. It stops the server when tripodd hangs up or dies.
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "base/text.h"
#include "bus/launch.h"
#include "model_server/llama_server.h"

namespace tripod::model_server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLoadingCheck = 50ms;
constexpr auto kServingCheck = 10'000ms;
// A machine that is short of memory can keep it from answering for a while.
constexpr auto kLongestSilence = 120s;

void tell(const pb::LocalEndpoint& news) {
  const std::string bytes = news.SerializeAsString();
  send(STDOUT_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

// Returns when it is told to stop.
Result<> watch(const pb::LocalServerStart& order) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const UniqueFd signals(signalfd(-1, &child_ended, SFD_CLOEXEC | SFD_NONBLOCK));
  LlamaServer server;
  TRIPOD_TRY(server.start(order));

  bool ready = false;
  auto deadline = Clock::now() + std::chrono::seconds(order.settings().start_seconds());
  while (true) {
    std::array<pollfd, 2> watched = {{{STDOUT_FILENO, POLLIN, 0}, {signals.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), (ready ? kServingCheck : kLoadingCheck).count());
    if (watched[0].revents != 0) return {};
    signalfd_siginfo taken{};
    std::ignore = read(signals.get(), &taken, sizeof taken);
    const bool healthy = server.is_healthy();
    if (const auto fate = server.fate()) return fail("llama-server {}; see {}", *fate, order.log());
    if (healthy) {
      if (!std::exchange(ready, true)) tell(server.endpoint());
      deadline = Clock::now() + kLongestSilence;
    } else if (Clock::now() > deadline) {
      return fail("llama-server {}; see {}",
                  ready ? "stopped answering" : "was not ready within local_model.start_seconds",
                  order.log());
    }
    server.trim_log();
  }
}

}  // namespace
}  // namespace tripod::model_server

int main(int argc, char** argv) {
  tripod::pb::LocalServerStart order;
  if (!tripod::bus::was_launched(argc, argv, order)) {
    fmt::print(stderr, "tripodd starts this program; see 'tripod model --help'\n");
    return 2;
  }
  const tripod::Result<> watched = tripod::model_server::watch(order);
  if (watched) return 0;
  tripod::pb::LocalEndpoint news;
  news.set_error(tripod::to_utf8(watched.error().message));
  tripod::model_server::tell(news);
  return 1;
}
