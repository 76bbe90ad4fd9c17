// Protobuf messages over ZeroMQ, on sockets in the data directory's private run/ folder.
#pragma once

#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace google::protobuf {
class MessageLite;
}

namespace tripod::bus {

inline constexpr std::string_view kClientsSocket = "clients";
inline constexpr std::string_view kWorkersSocket = "workers";

// Programs talk only to those of the same release.
std::string_view version();

// Opens run/, creating it if need be, and makes sure that it is ours alone.
Result<UniqueFd> open_run_directory(const std::filesystem::path& data_dir);

// Names the other end of a connection to a listening Socket.
using Peer = std::string;

// ZeroMQ's threads, which the sockets of a process share.
class Context;
Result<std::shared_ptr<Context>> make_context(const std::filesystem::path& data_dir);

// For one thread at a time. Only wait() blocks.
class Socket {
 public:
  // A second listener would steal the name, so the caller must hold the daemon's lock.
  static Result<Socket> listen(const std::shared_ptr<Context>& context, std::string_view name);
  // Connects once: see lost().
  static Result<Socket> connect(const std::shared_ptr<Context>& context, std::string_view name);

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) noexcept;
  ~Socket();

  // A listener names the peer, and gets false if it has gone.
  bool send(const google::protobuf::MessageLite& message, const Peer& peer = {});

  // The sender of the next well-formed message, if one has come.
  std::optional<Peer> receive(google::protobuf::MessageLite& message);

  // Whether connecting failed or the listener has gone. What it sent first can still be received.
  bool lost() const;

  // Returns once a socket has a message or is lost, `fd` is readable, or the time is up.
  static void wait(std::initializer_list<const Socket*> sockets, std::chrono::milliseconds timeout,
                   std::initializer_list<int> fds = {});

 private:
  struct State;
  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tripod::bus
