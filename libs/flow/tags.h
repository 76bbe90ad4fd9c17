// The constants that travel beside some data, and tell the method that gets it what to do.
#pragma once

#include "flow/constants.h"

namespace tripod::flow {

struct Tag {
  enum class Part : std::uint8_t {
    kItself,
    kClass,
    kWhat,    // Of a Message.
    kAction,  // Of an Intent, as are the next two.
    kExtra,
    kNoOtherExtra,
  };
  std::uint32_t slot = 0;  // Of the callee's parameter.
  Part part = Part::kItself;
  std::vector<Constant> values;  // It is one of these.
  TypeId type;                   // For kClass.
  std::string key;               // For kExtra.
};

// The arguments of a call that are constants or new objects where it stands.
std::vector<Tag> tags_of_call(Constants& constants, const Place& call);

// For Handler.handleMessage, from a call that sends the message, or the code, in `slot`.
std::vector<Tag> tags_of_message(Constants& constants, const Place& call, std::uint32_t slot);

// For parameter 1 of a component's callback, from an instruction that uses the intent in `slot`.
// There are none unless the intent is made in that method, and no other can change it.
std::vector<Tag> tags_of_intent(Constants& constants, const Place& user, std::uint32_t slot);

// For each block of the method that `start` is in, whether it can run with these tags.
std::vector<bool> blocks_run_with(Constants& constants, const Place& start,
                                  std::span<const Tag> tags);

}  // namespace tripod::flow
