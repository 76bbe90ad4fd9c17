#include "bus/connection.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/process.h"
#include "bus/launch.h"

namespace tripod::bus {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A daemon pings its clients every second, so this much silence means that it is stuck.
constexpr auto kPatience = 120s;
constexpr int kMaxReconnections = 5;
constexpr std::uintmax_t kMaxLogBytes = 8 << 20;

// An empty descriptor if `how` has LOCK_NB and another process holds the lock.
Result<UniqueFd> take_lock(const fs::path& data_dir, std::string_view name, int how) {
  const fs::path path = data_dir / "run" / name;
  UniqueFd file = TRIPOD_TRY(open_file(path, O_RDWR | O_CREAT));
  if (TEMP_FAILURE_RETRY(flock(file.get(), how)) == 0) return file;
  if (errno == EWOULDBLOCK) return UniqueFd();
  return fail_errno("cannot lock " + path.native());
}

Result<UniqueFd> begin_search(const fs::path& data_dir) {
  TRIPOD_TRY(open_run_directory(data_dir));
  return take_lock(data_dir, "start.lock", LOCK_EX);
}

Result<UniqueFd> try_daemon_lock(const fs::path& data_dir) {
  return take_lock(data_dir, "daemon.lock", LOCK_EX | LOCK_NB);
}

Result<Socket> connect(const fs::path& data_dir) {
  return Socket::connect(TRIPOD_TRY(make_context(data_dir)), kClientsSocket);
}

// Nothing if the connection is lost first.
Result<std::optional<pb::Reply>> exchange(Socket& socket, const pb::Request& request,
                                          const Connection::Progress& progress = {}) {
  socket.send(request);
  // Counted in waits and not by the clock, which runs on while we are suspended.
  for (auto silence = 0s; silence < kPatience; silence += 1s) {
    const bool lost = socket.lost();
    for (pb::Reply reply; socket.receive(reply); silence = 0s) {
      if (!reply.ping()) return reply;
      if (progress && reply.has_job()) progress(reply.job());
    }
    if (lost) return std::nullopt;
    Socket::wait({&socket}, 1s);
  }
  return fail("tripodd has not answered for {} seconds", kPatience.count());
}

// The lock is held but nobody listens: as a rule, a daemon is on its way out.
Result<> pause_for_exit(const fs::path& data_dir, Clock::time_point since) {
  if (Clock::now() > since + kPatience) {
    return fail("{} is locked by a tripodd that cannot be reached; is it on another host?",
                data_dir.native());
  }
  std::this_thread::sleep_for(5ms);
  return {};
}

// Returns once a daemon answers, or after kPatience.
Result<> await_daemon(const fs::path& data_dir) {
  constexpr auto kBetweenLooks = 100ms;
  pb::Request request;
  request.set_totals(true);
  for (const auto since = Clock::now(); Clock::now() < since + kPatience;) {
    Socket socket = TRIPOD_TRY(connect(data_dir));
    if (TRIPOD_TRY(exchange(socket, request))) break;
    std::this_thread::sleep_for(kBetweenLooks);
  }
  return {};
}

fs::path log_path(const fs::path& data_dir) { return data_dir / "tripodd.log"; }

Result<UniqueFd> open_log(const fs::path& data_dir) {
  const fs::path path = log_path(data_dir);
  std::error_code absent;
  if (fs::file_size(path, absent) > kMaxLogBytes && !absent) {
    fs::rename(path, path.native() + ".1", absent);
  }
  return open_file(path, O_WRONLY | O_CREAT | O_APPEND);
}

}  // namespace

Connection::~Connection() {
  if (!socket_) return;
  pb::Request request;
  request.set_bye(true);
  const auto reply = exchange(*socket_, request);
  socket_.reset();
  if (child_ != 0 && reply && *reply && (*reply)->exiting()) (void)wait_for(child_);
}

Result<pb::Reply> Connection::call(const pb::Request& request, const Progress& progress) {
  for (int attempt = 0; attempt <= kMaxReconnections; ++attempt) {
    if (!socket_) TRIPOD_TRY(attach());
    Result<std::optional<pb::Reply>> reply = exchange(*socket_, request, progress);
    if (!reply || !*reply) socket_.reset();
    std::optional<pb::Reply> answer = TRIPOD_TRY(std::move(reply));
    if (!answer) continue;
    if (!answer->error().empty()) return fail("{}", answer->error());
    return *std::move(answer);
  }
  return fail("tripodd keeps stopping; see {}", log_path(settings_.data_dir()).native());
}

Result<> Connection::attach() {
  const fs::path data_dir = settings_.data_dir();
  const bool may_start = launch_ == Launch::kIfNeeded && !settings_.daemon().by_hand_only();
  // A service that we were talking to is being restarted, as a rule, and our work can go on.
  if (launch_ == Launch::kIfNeeded && !may_start && welcome_.pid() != 0) {
    TRIPOD_TRY(await_daemon(data_dir));
  }
  pb::Request request;
  request.mutable_hello()->set_version(std::string(version()));
  request.mutable_hello()->mutable_credential()->set_url(settings_.model().url());
  request.mutable_hello()->mutable_credential()->set_key(settings_.model().key());

  const UniqueFd searching = TRIPOD_TRY(begin_search(data_dir));
  int starts = 0;
  for (const auto since = Clock::now();;) {
    if (UniqueFd lock = TRIPOD_TRY(try_daemon_lock(data_dir))) {
      if (!may_start) return fail("no tripodd serves {}", data_dir.native());
      if (++starts > kMaxReconnections) {
        return fail("tripodd stops as soon as it starts; see {}", log_path(data_dir).native());
      }
      TRIPOD_TRY(start_daemon(std::move(lock)));
    }
    Socket socket = TRIPOD_TRY(connect(data_dir));
    if (const std::optional<pb::Reply> reply = TRIPOD_TRY(exchange(socket, request))) {
      if (!reply->error().empty()) return fail("{}", reply->error());
      welcome_ = reply->welcome();
      if (welcome_.pid() != child_) child_ = 0;
      socket_ = std::move(socket);
      return {};
    }
    TRIPOD_TRY(pause_for_exit(data_dir, since));
  }
}

Result<> Connection::start_daemon(UniqueFd lock) {
  if (child_ != 0) waitpid(child_, nullptr, WNOHANG);
  const UniqueFd log = TRIPOD_TRY(open_log(settings_.data_dir()));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail_errno("cannot make a pipe");
  const UniqueFd news(ends[0]);
  {
    const UniqueFd ready(ends[1]);
    child_ =
        TRIPOD_TRY(launch("tripodd", settings_, {log.get(), log.get(), lock.get(), ready.get()}));
  }
  std::array<char, 4096> problem{};
  const ssize_t size = TEMP_FAILURE_RETRY(read(news.get(), problem.data(), problem.size()));
  if (size <= 0) return {};
  (void)wait_for(std::exchange(child_, 0));
  return fail("{}", std::string_view(problem.data(), size));
}

Result<Claim> claim(const fs::path& data_dir) {
  Claim claim{.starting = TRIPOD_TRY(begin_search(data_dir))};
  pb::Request request;
  request.set_hand_over(true);
  for (const auto since = Clock::now();;) {
    claim.daemon_lock = TRIPOD_TRY(try_daemon_lock(data_dir));
    if (claim.daemon_lock) return claim;
    Socket socket = TRIPOD_TRY(connect(data_dir));
    if (const std::optional<pb::Reply> reply = TRIPOD_TRY(exchange(socket, request))) {
      if (!reply->error().empty()) return fail("{}", reply->error());
      claim.credentials.assign(reply->credentials().begin(), reply->credentials().end());
    }
    TRIPOD_TRY(pause_for_exit(data_dir, since));
  }
}

}  // namespace tripod::bus
