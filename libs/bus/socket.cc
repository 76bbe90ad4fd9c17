#include "bus/socket.h"

#include <fcntl.h>
#include <google/protobuf/message_lite.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <vector>
#include <zmq.hpp>

#include "base/text.h"
#include "bus/keys.h"

namespace tripod::bus {
namespace {

constexpr int kMaxSockets = 32;
// How long closing a listener may take to deliver its last replies.
constexpr int kLingerMilliseconds = 1000;
// Turning reconnection off would also drop the messages that were received and not yet read.
constexpr int kNeverMilliseconds = 1'000'000'000;

// Above the largest task, which holds a Bundle and a Ranking.
constexpr std::int64_t kMaxTcpMessageBytes = std::int64_t{256} << 20;
// After this much silence the kernel starts to test a connection, so that dead ones are closed.
constexpr int kKeepAliveSeconds = 60;

// A signal is no reason for a call that cannot block to fail.
template <class Call>
auto uninterrupted(const Call& call) {
  while (true) {
    try {
      return call();
    } catch (const zmq::error_t& error) {
      if (error.num() != EINTR) throw;
    }
  }
}

// ZeroMQ would take port 70000 for 4464, and "a;b" for two addresses.
Result<std::string> tcp_endpoint(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const char* end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos || colon == 0 ||
      address.find_first_of("/; ") != std::string::npos ||
      std::from_chars(address.data() + colon + 1, end, port) != std::from_chars_result{end, {}}) {
    return fail("the address '{}' should be HOST:PORT, such as 10.0.0.1:7447", printable(address));
  }
  return "tcp://" + address;
}

void secure(zmq::socket_t& socket, const std::string& address, const KeyPair& own) {
  socket.set(zmq::sockopt::curve_secretkey, own.secret_key);
  socket.set(zmq::sockopt::maxmsgsize, kMaxTcpMessageBytes);
  socket.set(zmq::sockopt::ipv6, address.starts_with('['));
  socket.set(zmq::sockopt::tcp_keepalive, 1);
  socket.set(zmq::sockopt::tcp_keepalive_idle, kKeepAliveSeconds);
}

// All the parts of the next message, or none.
std::vector<std::string> receive_parts(zmq::socket_t& socket) {
  std::vector<std::string> parts;
  zmq::message_t part;
  while (uninterrupted([&] { return socket.recv(part, zmq::recv_flags::dontwait); })) {
    parts.push_back(part.to_string());
    if (!part.more()) break;
  }
  return parts;
}

// The ZeroMQ Authentication Protocol, RFC 27.
void answer_handshakes(zmq::socket_t& doorman, const Socket::Admits& admits) {
  enum { kVersion, kRequest, kDomain, kAddress, kIdentity, kMechanism, kKey, kParts };
  for (std::vector<std::string> asked; !(asked = receive_parts(doorman)).empty();) {
    asked.resize(kParts);
    const bool admitted = asked[kMechanism] == "CURVE" && admits(asked[kKey], asked[kAddress]);
    const std::string status = admitted ? "200" : "400";
    for (const std::string& part :
         {asked[kVersion], asked[kRequest], status, std::string(), hex(as_bytes(asked[kKey]))}) {
      uninterrupted([&] { return doorman.send(zmq::buffer(part), zmq::send_flags::sndmore); });
    }
    uninterrupted([&] { return doorman.send(zmq::message_t(), zmq::send_flags::none); });
  }
}

}  // namespace

class Context {
 public:
  explicit Context(UniqueFd run_directory) : run_directory_(std::move(run_directory)) {}

  // An address holds 107 bytes, so it goes through the descriptor and not the directory's path.
  std::string address(std::string_view name) const {
    return fmt::format("ipc:///proc/self/fd/{}/{}.sock", run_directory_.get(), name);
  }

  zmq::socket_t make_socket(zmq::socket_type type, int linger) {
    zmq::socket_t socket(zmq_, type);
    socket.set(zmq::sockopt::linger, linger);
    // Leases and one request at a time already bound what is in flight.
    socket.set(zmq::sockopt::sndhwm, 0);
    socket.set(zmq::sockopt::rcvhwm, 0);
    return socket;
  }

  std::string new_monitor_address() { return fmt::format("inproc://monitor{}", ++monitors_); }

 private:
  UniqueFd run_directory_;
  zmq::context_t zmq_{1, kMaxSockets};
  int monitors_ = 0;
};

struct Socket::State {
  std::shared_ptr<Context> context;
  zmq::socket_t socket;
  zmq::socket_t monitor;  // Of a connecting socket: has a message once it is lost.
  zmq::socket_t doorman;  // Of a TCP listener: is asked about each handshake.
  Admits admits;
  std::string sender_key;

  void make_listener() {
    socket = context->make_socket(zmq::socket_type::router, kLingerMilliseconds);
    socket.set(zmq::sockopt::router_mandatory, true);
  }

  Result<> make_connector() {
    socket = context->make_socket(zmq::socket_type::dealer, 0);
    socket.set(zmq::sockopt::reconnect_ivl, kNeverMilliseconds);
    const std::string events = context->new_monitor_address();
    constexpr int kLost = ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_CONNECT_RETRIED |
                          ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                          ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    if (zmq_socket_monitor(socket.handle(), events.c_str(), kLost) != 0) {
      return fail_errno("cannot watch a socket");
    }
    monitor = context->make_socket(zmq::socket_type::pair, 0);
    monitor.connect(events);
    return {};
  }

  ~State() {
    // ZeroMQ's thread would block on an event that nobody is left to receive.
    if (monitor) zmq_socket_monitor(socket.handle(), nullptr, 0);
  }
};

std::string_view version() { return TRIPOD_VERSION; }

Result<UniqueFd> open_run_directory(const std::filesystem::path& data_dir) {
  const std::filesystem::path path = data_dir / "run";
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) return fail_errno(path.native());
  UniqueFd directory = TRIPOD_TRY(open_file(path, O_RDONLY | O_DIRECTORY));
  struct stat status{};
  if (fstat(directory.get(), &status) != 0) return fail_errno(path.native());
  if (status.st_uid != geteuid()) {
    return fail("{} belongs to another user; run as that user, or give another --data-dir",
                path.native());
  }
  if ((status.st_mode & 077) != 0 && fchmod(directory.get(), 0700) != 0) {
    return fail_errno(path.native());
  }
  return directory;
}

Result<std::shared_ptr<Context>> make_context(const std::filesystem::path& data_dir) {
  return std::make_shared<Context>(TRIPOD_TRY(open_run_directory(data_dir)));
}

Result<Socket> Socket::listen(const std::shared_ptr<Context>& context, std::string_view name) try {
  auto state = std::make_unique<State>(context);
  state->make_listener();
  state->socket.bind(context->address(name));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot listen on run/{}.sock in the data directory: {}", name, error.what());
}

Result<Socket> Socket::connect(const std::shared_ptr<Context>& context, std::string_view name) try {
  auto state = std::make_unique<State>(context);
  TRIPOD_TRY(state->make_connector());
  state->socket.connect(context->address(name));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot connect to run/{}.sock in the data directory: {}", name, error.what());
}

Result<Socket> Socket::listen(const std::shared_ptr<Context>& context, const std::string& address,
                              const KeyPair& own, Admits admits) try {
  auto state = std::make_unique<State>(context);
  // Bound first: with nobody to ask, ZeroMQ would admit every key.
  state->doorman = context->make_socket(zmq::socket_type::rep, 0);
  state->doorman.bind("inproc://zeromq.zap.01");
  state->admits = std::move(admits);
  state->make_listener();
  state->socket.set(zmq::sockopt::curve_server, true);
  state->socket.set(zmq::sockopt::zap_domain, "tripod");
  secure(state->socket, address, own);
  state->socket.bind(TRIPOD_TRY(tcp_endpoint(address)));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot listen on {}: {}", address,
              error.num() == ENODEV ? "give an IP address of this host, or 0.0.0.0" : error.what());
}

Result<Socket> Socket::connect(const std::shared_ptr<Context>& context, const std::string& address,
                               const KeyPair& own, const std::string& listener_key) try {
  auto state = std::make_unique<State>(context);
  TRIPOD_TRY(state->make_connector());
  state->socket.set(zmq::sockopt::curve_serverkey, listener_key);
  state->socket.set(zmq::sockopt::curve_publickey, own.public_key);
  secure(state->socket, address, own);
  state->socket.connect(TRIPOD_TRY(tcp_endpoint(address)));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot connect to {}: {}", address, error.what());
}

Socket::Socket(std::unique_ptr<State> state) : state_(std::move(state)) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

bool Socket::send(const google::protobuf::MessageLite& message, const Peer& peer) try {
  const auto send_part = [&](zmq::message_t part, zmq::send_flags flags) {
    return uninterrupted(
        [&] { return state_->socket.send(part, flags | zmq::send_flags::dontwait).has_value(); });
  };
  zmq::message_t body(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(body.data<std::uint8_t>());
  return (peer.empty() || send_part(zmq::message_t(peer), zmq::send_flags::sndmore)) &&
         send_part(std::move(body), zmq::send_flags::none);
} catch (const zmq::error_t&) {
  return false;
}

std::optional<Peer> Socket::receive(google::protobuf::MessageLite& message) {
  if (state_->doorman) answer_handshakes(state_->doorman, state_->admits);
  Peer peer;
  zmq::message_t part;
  while (uninterrupted([&] { return state_->socket.recv(part, zmq::recv_flags::dontwait); })) {
    if (part.more()) {
      peer = part.to_string();
    } else if (message.ParseFromArray(part.data(), static_cast<int>(part.size()))) {
      if (state_->doorman) {
        const char* key = zmq_msg_gets(part.handle(), "User-Id");
        if (key == nullptr) continue;
        state_->sender_key = key;
      }
      return peer;
    }
  }
  return std::nullopt;
}

bool Socket::lost() const {
  return state_->monitor &&
         (uninterrupted([&] { return state_->monitor.get(zmq::sockopt::events); }) & ZMQ_POLLIN);
}

std::string Socket::why_lost() {
  std::uint16_t event = 0;
  const std::vector<std::string> parts = receive_parts(state_->monitor);
  if (!parts.empty() && parts[0].size() >= sizeof event) {
    std::memcpy(&event, parts[0].data(), sizeof event);
  }
  switch (event) {
    case ZMQ_EVENT_CONNECT_RETRIED:
      return "it cannot be reached";
    case ZMQ_EVENT_HANDSHAKE_FAILED_AUTH:
      return "it does not allow this key";
    case ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL:
    case ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL:
      return "the handshake failed; check the address and its public key";
    default:
      return "the connection was closed";
  }
}

const std::string& Socket::sender_key() const { return state_->sender_key; }

std::string Socket::address() const {
  return state_->socket.get(zmq::sockopt::last_endpoint).substr(std::strlen("tcp://"));
}

void Socket::wait(std::initializer_list<const Socket*> sockets, std::chrono::milliseconds timeout,
                  std::initializer_list<int> fds) {
  std::vector<zmq_pollitem_t> items;
  for (const Socket* socket : sockets) {
    if (socket == nullptr) continue;
    State& state = *socket->state_;
    items.push_back({state.socket.handle(), 0, ZMQ_POLLIN, 0});
    if (state.monitor) items.push_back({state.monitor.handle(), 0, ZMQ_POLLIN, 0});
    if (state.doorman) items.push_back({state.doorman.handle(), 0, ZMQ_POLLIN, 0});
  }
  for (const int fd : fds) {
    if (fd >= 0) items.push_back({nullptr, fd, ZMQ_POLLIN, 0});
  }
  zmq_poll(items.data(), static_cast<int>(items.size()), std::max<long>(timeout.count(), 0));
}

}  // namespace tripod::bus
