// What a command takes, read from the table that the parser is made from.
#pragma once

#include <deque>
#include <vector>

#include "client/command_line.h"

namespace tripod::tools {

class Syntax {
 public:
  // Of `tripod` itself.
  Syntax();
  explicit Syntax(const client::Command& command);

  const std::vector<client::Command>& commands() const { return own_.commands; }
  const std::vector<std::string>& formats() const { return own_.formats; }
  const std::deque<client::Option>& own_options() const { return own_.all(); }
  const std::deque<client::Option>& shared_options() const { return shared_.all(); }
  // Otherwise it only groups its commands.
  bool does_something() const { return does_something_; }

 private:
  client::SharedOptions values_;
  client::Options own_{values_.flags};
  client::Options shared_{values_.flags};
  bool does_something_ = false;
};

// Otherwise it is known by its place, and perhaps by a name as well.
inline bool is_named(const client::Option& option) { return option.name.starts_with('-'); }

}  // namespace tripod::tools
