// Protobuf messages over a stream socket, each behind a 32-bit length.
#pragma once

#include <google/protobuf/message_lite.h>

#include <chrono>
#include <optional>

namespace tripod::extractor {

inline constexpr std::size_t kMaxFrameBytes = std::size_t{64} << 20;

// Trusts nothing about its peer. After any status but kOk and a kTooLarge from send(), the stream
// is of no further use.
class Channel {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Status { kOk, kClosed, kTimedOut, kTooLarge, kMalformed };

  // Does not own `socket`.
  explicit Channel(int socket) : socket_(socket) {}

  // Covers every call from now on, however the peer paces its bytes. At first there is none.
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  Status send(const google::protobuf::MessageLite& message);
  Status receive(google::protobuf::MessageLite& message);

 private:
  Status transfer(char* data, std::size_t size, bool sending);

  int socket_;
  std::optional<Clock::time_point> deadline_;
};

}  // namespace tripod::extractor
