// Where an intent goes.
#pragma once

#include "flow/flows.h"

namespace tripod::flow {

struct Delivery {
  std::vector<TypeId> components;  // The app's own that may receive it.
  // Empty if it stays inside. Otherwise ipc.send, and what its action does, such as phone.call.
  std::vector<std::string_view> sinks;
  bool guessed = false;  // Its address could not be made out.
};

// For the intent in one operand of `call`, which starts a component of `kind`.
Delivery find_delivery(const FlowInputs& inputs, const Place& call, std::uint32_t slot,
                       pb::Entry::Kind kind);

}  // namespace tripod::flow
