#include "tools/syntax.h"

#include "tools/commands.h"

namespace tripod::tools {

Syntax::Syntax() {
  own_.commands = tools::commands();
  values_.declare(shared_);
}

Syntax::Syntax(const client::Command& command) : does_something_(command.declare(own_) != nullptr) {
  shared_.formats = own_.formats;
  values_.declare(shared_);
}

}  // namespace tripod::tools
