// Finding the tripodd that serves a data directory, and becoming it.
//
// Two locks in run/ decide who serves. The daemon holds daemon.lock for as long as it lives.
// Whoever is looking for the daemon or replacing it holds start.lock until it has succeeded.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <vector>

#include "bus/socket.h"
#include "proto/control.pb.h"

namespace tripod::bus {

// A tripodd that a client launches gets its pb::Settings as input, and these descriptors.
inline constexpr int kLockFd = 3;   // daemon.lock, already held.
inline constexpr int kReadyFd = 4;  // To be closed once it serves, or given the reason it cannot.

// Whether a client starts a tripodd if none serves its data directory.
enum class Launch { kIfNeeded, kNever };

// A client's line to tripodd. It starts one if none serves the data directory, and again if that
// one dies. An automatic tripodd stays for as long as any Connection to it is open.
class Connection {
 public:
  explicit Connection(pb::Settings settings, Launch launch = Launch::kIfNeeded)
      : settings_(std::move(settings)), launch_(launch) {}
  // If this ends a tripodd that we started, it has gone on return.
  ~Connection();

  // Finds or starts the daemon, as call() does when it must.
  Result<> attach();

  // The one last attached to.
  const pb::Welcome& daemon() const { return welcome_; }

  // Blocks for the reply, whose `error` becomes the Error. `progress` is called about once a second
  // while a `wait` request is open.
  using Progress = std::function<void(const pb::JobStatus&)>;
  Result<pb::Reply> call(const pb::Request& request, const Progress& progress = {});

 private:
  Result<> start_daemon(UniqueFd lock);

  pb::Settings settings_;
  Launch launch_;
  std::optional<Socket> socket_;
  pb::Welcome welcome_;
  pid_t child_ = 0;
};

// The right to serve a data directory.
struct Claim {
  UniqueFd daemon_lock;
  // Keeps clients waiting. Close it once the sockets are listening.
  UniqueFd starting;
  // What the daemon that handed over had been lent.
  std::vector<pb::Credential> credentials;
};

// For a tripodd started by hand. It takes over from an automatic one, and from no other.
Result<Claim> claim(const std::filesystem::path& data_dir);

}  // namespace tripod::bus
