#include "web/listener.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <charconv>

namespace tripod::web {
namespace {

template <class Address>
Result<UniqueFd> bind_and_listen(Address& address) {
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  UniqueFd fd(socket(generic->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int yes = 1;
  if (!fd || setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(fd.get(), generic, size) != 0 || listen(fd.get(), SOMAXCONN) != 0 ||
      getsockname(fd.get(), generic, &size) != 0) {
    if (errno == EADDRINUSE) return fail("that port is already in use; name another");
    return fail_errno("cannot listen");
  }
  return fd;
}

}  // namespace

Result<Listener> listen_at(const std::string& address, Reach reach) {
  const std::size_t colon = address.rfind(':');
  std::string host = colon == std::string::npos ? "localhost" : address.substr(0, colon);
  if (host == "localhost") host = "127.0.0.1";
  std::uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto read = std::from_chars(address.data() + (colon + 1), end, port);

  sockaddr_in old{.sin_family = AF_INET, .sin_port = htons(port)};
  sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(port)};
  const bool is_old = inet_pton(AF_INET, host.c_str(), &old.sin_addr) == 1;
  const bool is_six =
      host.starts_with('[') && host.ends_with(']') &&
      inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &six.sin6_addr) == 1;
  if (read.ec != std::errc() || read.ptr != end || !(is_old || is_six)) {
    return fail("it should be an address and a port, such as 127.0.0.1:8470 or [::1]:8470");
  }
  const bool on_loopback =
      is_old ? ntohl(old.sin_addr.s_addr) >> 24 == 127 : IN6_IS_ADDR_LOOPBACK(&six.sin6_addr);
  if (!on_loopback && reach == Reach::kLoopback) {
    return fail(
        "it is not on loopback, and the token would travel in the clear; use 127.0.0.1, with an "
        "SSH tunnel or a reverse proxy for other hosts");
  }
  UniqueFd fd = TRIPOD_TRY(is_old ? bind_and_listen(old) : bind_and_listen(six));
  port = ntohs(is_old ? old.sin_port : six.sin6_port);
  return Listener{std::move(fd), fmt::format("{}:{}", host, port), on_loopback};
}

}  // namespace tripod::web
