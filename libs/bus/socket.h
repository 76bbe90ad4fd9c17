// Protobuf messages over ZeroMQ: on sockets in the data directory's private run/ folder, and
// between hosts over TCP, always with CURVE.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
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

// Messages to take from one socket in one turn of a loop, so that the others are heard too.
inline constexpr int kTurn = 64;

// Programs talk only to those of the same release.
std::string_view version();

// Opens run/, creating it if need be, and makes sure that it is ours alone.
Result<UniqueFd> open_run_directory(const std::filesystem::path& data_dir);

struct KeyPair;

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

  // `address` is HOST:PORT. Only a peer whose public key `admits` accepts gets past the handshake.
  // It is called from receive(). A Context can have one such listener.
  using Admits = std::function<bool(const std::string& key, const std::string& address)>;
  static Result<Socket> listen(const std::shared_ptr<Context>& context, const std::string& address,
                               const KeyPair& own, Admits admits);
  // Connects once, and only to the holder of `listener_key`.
  static Result<Socket> connect(const std::shared_ptr<Context>& context, const std::string& address,
                                const KeyPair& own, const std::string& listener_key);

  Socket(Socket&&) noexcept;
  Socket& operator=(Socket&&) noexcept;
  ~Socket();

  // A listener names the peer, and gets false if it has gone.
  bool send(const google::protobuf::MessageLite& message, const Peer& peer = {});

  // The sender of the next well-formed message, if one has come.
  std::optional<Peer> receive(google::protobuf::MessageLite& message);

  // Of a TCP listener: the public key, in hex, of the sender last received from.
  const std::string& sender_key() const;
  // Of a TCP listener: HOST:PORT, with the port that was chosen if 0 was asked for.
  std::string address() const;

  // Whether connecting failed or the listener has gone. What it sent first can still be received.
  bool lost() const;
  // Call it once, when lost() is true.
  std::string why_lost();

  // Returns once a socket has a message or is lost, `fd` is readable, or the time is up. Null
  // sockets and negative descriptors are passed over.
  static void wait(std::initializer_list<const Socket*> sockets, std::chrono::milliseconds timeout,
                   std::initializer_list<int> fds = {});

 private:
  struct State;
  explicit Socket(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tripod::bus
