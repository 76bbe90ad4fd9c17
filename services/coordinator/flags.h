// The command lines of tripodd and tripod-node.
#pragma once

#include <optional>

#include "base/settings.h"

namespace tripod::coordinator {

class DaemonFlags {
 public:
  enum Program { kCoordinator, kNode };

  explicit DaemonFlags(Program program) : program_(program) {}

  // An exit status, if there is nothing more to do.
  std::optional<int> parse(int argc, char** argv);

  // The settings, with the flags laid over them.
  Result<pb::Settings> load() const;

 private:
  Program program_;
  SettingsFlags shared_;
  // Names of variables, and their values: a flag is the same as a variable that wins.
  Environment variables_;
};

}  // namespace tripod::coordinator
