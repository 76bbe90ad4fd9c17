// libFuzzer's entry point. A fuzzer includes this file and defines fuzz().
#pragma once

#include <google/protobuf/message_lite.h>

#include <cstdlib>
#include <memory>

#include "base/buffer.h"

namespace tripod {

void fuzz(const Buffer& input);

// A message that the next process could not parse, as with invalid UTF-8, is a finding.
inline void require_sendable(const google::protobuf::MessageLite& message) {
  const std::unique_ptr<google::protobuf::MessageLite> copy(message.New());
  if (!copy->ParseFromString(message.SerializeAsString())) std::abort();
}

}  // namespace tripod

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tripod::fuzz(tripod::Buffer::borrow({data, size}));
  return 0;
}
