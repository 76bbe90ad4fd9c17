// What one string may hold, judged by its text alone.
#pragma once

#include <vector>

#include "extract/indicators/hosts.h"

namespace tripod::extract {

struct Mention {
  // What the code must do with the string for this to be an indicator.
  enum class Condition : std::uint8_t {
    kNone,
    kNotOnlyNamed,  // Anything but use it as a name, or in a message for developers.
    kConnected,
    kDialled,
    kSent,  // In a message or a command.
  };
  std::string_view type;
  std::string value;
  Condition condition;
  std::optional<Host> host;
};

// Takes time in proportion to the text.
std::vector<Mention> find_mentions(std::string_view text);

}  // namespace tripod::extract
