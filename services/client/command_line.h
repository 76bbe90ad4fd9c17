// Reads a command line, and runs the command that it names.
#pragma once

#include "base/settings.h"
#include "client/command.h"

namespace tripod::client {

inline constexpr const char* kDescription =
    "Says what an Android app does and whether it is malicious, and shows the code.";
inline constexpr const char* kExitStatuses =
    "Exit status: 0 analysed, whatever the verdict; 1 the --fail-on label was reached; 2 an error.";

// The options that every command takes, before or after its name.
struct SharedOptions {
  void declare(Options& options);

  SettingsFlags flags;
  std::string format;
  std::string fail_on;
  bool verbose = false;
};

// Returns the exit status. For a command with no `declare`, tripod-tools takes the process over.
int run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace tripod::client
