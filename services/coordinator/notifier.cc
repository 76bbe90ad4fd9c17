#include "coordinator/notifier.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cstddef>
#include <cstdlib>

namespace tripod::coordinator {

Notifier::Notifier() {
  const char* address = std::getenv("NOTIFY_SOCKET");
  if (address == nullptr) return;
  address_ = address;
  if (address_.starts_with('@')) address_[0] = '\0';
  socket_ = UniqueFd(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

void Notifier::tell(std::string_view state) const {
  if (!socket_) return;
  sockaddr_un to{.sun_family = AF_UNIX};
  const std::size_t size = address_.copy(to.sun_path, sizeof to.sun_path);
  sendto(socket_.get(), state.data(), state.size(), MSG_NOSIGNAL, reinterpret_cast<sockaddr*>(&to),
         offsetof(sockaddr_un, sun_path) + size);
}

}  // namespace tripod::coordinator
