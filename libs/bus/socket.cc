#include "bus/socket.h"

#include <fcntl.h>
#include <google/protobuf/message_lite.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>
#include <zmq.hpp>

namespace tripod::bus {
namespace {

constexpr int kMaxSockets = 32;
// How long closing a listener may take to deliver its last replies.
constexpr int kLingerMilliseconds = 1000;
// Turning reconnection off would also drop the messages that were received and not yet read.
constexpr int kNeverMilliseconds = 1'000'000'000;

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
  state->socket = context->make_socket(zmq::socket_type::router, kLingerMilliseconds);
  state->socket.set(zmq::sockopt::router_mandatory, true);
  state->socket.bind(context->address(name));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot listen on run/{}.sock in the data directory: {}", name, error.what());
}

Result<Socket> Socket::connect(const std::shared_ptr<Context>& context, std::string_view name) try {
  auto state = std::make_unique<State>(context);
  state->socket = context->make_socket(zmq::socket_type::dealer, 0);
  state->socket.set(zmq::sockopt::reconnect_ivl, kNeverMilliseconds);
  const std::string events = context->new_monitor_address();
  if (zmq_socket_monitor(state->socket.handle(), events.c_str(),
                         ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_CONNECT_RETRIED) != 0) {
    return fail_errno("cannot watch a socket");
  }
  state->monitor = context->make_socket(zmq::socket_type::pair, 0);
  state->monitor.connect(events);
  state->socket.connect(context->address(name));
  return Socket(std::move(state));
} catch (const zmq::error_t& error) {
  return fail("cannot connect to run/{}.sock in the data directory: {}", name, error.what());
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
  Peer peer;
  zmq::message_t part;
  while (uninterrupted([&] { return state_->socket.recv(part, zmq::recv_flags::dontwait); })) {
    if (part.more()) {
      peer = part.to_string();
    } else if (message.ParseFromArray(part.data(), static_cast<int>(part.size()))) {
      return peer;
    }
  }
  return std::nullopt;
}

bool Socket::lost() const {
  return state_->monitor &&
         (uninterrupted([&] { return state_->monitor.get(zmq::sockopt::events); }) & ZMQ_POLLIN);
}

void Socket::wait(std::initializer_list<const Socket*> sockets, std::chrono::milliseconds timeout,
                  std::initializer_list<int> fds) {
  std::vector<zmq_pollitem_t> items;
  for (const Socket* socket : sockets) {
    State& state = *socket->state_;
    items.push_back({state.socket.handle(), 0, ZMQ_POLLIN, 0});
    if (state.monitor) items.push_back({state.monitor.handle(), 0, ZMQ_POLLIN, 0});
  }
  for (const int fd : fds) {
    if (fd >= 0) items.push_back({nullptr, fd, ZMQ_POLLIN, 0});
  }
  zmq_poll(items.data(), static_cast<int>(items.size()), std::max<long>(timeout.count(), 0));
}

}  // namespace tripod::bus
