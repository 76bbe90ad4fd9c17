// Typed calls to tripodd, which picks the handler by the type of the request.
#pragma once

#include <functional>

#include "base/result.h"
#include "proto/envelope.pb.h"

namespace tripod::bus {

inline pb::Envelope wrap(const google::protobuf::MessageLite& message) {
  pb::Envelope call;
  call.set_type(message.GetTypeName());
  message.SerializeToString(call.mutable_body());
  return call;
}

template <class Message>
Result<Message> unwrap(const pb::Envelope& call) {
  if (!call.error().empty()) return fail("{}", call.error());
  Message message;
  if (call.type() != message.GetTypeName() || !message.ParseFromString(call.body())) {
    return fail("a {} was expected, but did not come", message.GetTypeName());
  }
  return message;
}

// A worker's line to tripodd, for any of its threads.
class Caller {
 public:
  explicit Caller(std::function<pb::Envelope(pb::Envelope)> exchange)
      : exchange_(std::move(exchange)) {}

  // Blocks for the reply.
  template <class Reply>
  Result<Reply> ask(const google::protobuf::MessageLite& request) const {
    return unwrap<Reply>(exchange_(wrap(request)));
  }

 private:
  std::function<pb::Envelope(pb::Envelope)> exchange_;
};

}  // namespace tripod::bus
