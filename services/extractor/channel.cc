#include "extractor/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <memory>

namespace tripod::extractor {

Channel::Status Channel::send(const google::protobuf::MessageLite& message) {
  const std::size_t size = message.ByteSizeLong();
  if (size > kMaxFrameBytes) return Status::kTooLarge;
  const auto length = static_cast<std::uint32_t>(size);
  const auto frame = std::make_unique_for_overwrite<char[]>(sizeof length + size);
  std::memcpy(frame.get(), &length, sizeof length);
  message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(&frame[sizeof length]));
  return transfer(frame.get(), sizeof length + size, true);
}

Channel::Status Channel::receive(google::protobuf::MessageLite& message) {
  std::uint32_t length = 0;
  Status status = transfer(reinterpret_cast<char*>(&length), sizeof length, false);
  if (status != Status::kOk) return status;
  if (length > kMaxFrameBytes) return Status::kTooLarge;
  const auto frame = std::make_unique_for_overwrite<char[]>(length);
  status = transfer(frame.get(), length, false);
  if (status != Status::kOk) return status;
  return message.ParseFromArray(frame.get(), static_cast<int>(length)) ? Status::kOk
                                                                       : Status::kMalformed;
}

Channel::Status Channel::transfer(char* data, std::size_t size, bool sending) {
  const int flags = MSG_NOSIGNAL | (deadline_ ? MSG_DONTWAIT : 0);
  while (size > 0) {
    if (deadline_ && Clock::now() >= *deadline_) return Status::kTimedOut;
    const ssize_t moved =
        sending ? ::send(socket_, data, size, flags) : recv(socket_, data, size, flags);
    if (moved > 0) {
      data += moved;
      size -= moved;
    } else if (moved < 0 && errno == EAGAIN && deadline_) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now());
      pollfd wanted{socket_, static_cast<short>(sending ? POLLOUT : POLLIN), 0};
      poll(&wanted, 1, static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
    } else if (moved == 0 || errno != EINTR) {
      return Status::kClosed;
    }
  }
  return Status::kOk;
}

}  // namespace tripod::extractor
