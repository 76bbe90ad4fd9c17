// Starting other programs. Arguments never pass through a shell.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace tripod {

// The path of another of Tripod's programs, which lie beside the running one.
std::filesystem::path sibling_program(std::string_view name);

struct SpawnOptions {
  // Element i becomes the child's descriptor i, or /dev/null if it is -1. It inherits no others.
  std::vector<int> descriptors = {0, 1, 2};
  // NAME=value lines; ours if absent.
  std::optional<std::vector<std::string>> environment;
  // Detaches it from our terminal and its signals.
  bool new_session = false;
};

// Runs `command[0]`, looked up in PATH if it has no slash, with default signal handling.
Result<pid_t> spawn(const std::vector<std::string>& command, const SpawnOptions& options = {});

// Waits for a child to end. Anything but exit status 0 is an error that says what happened.
Result<> wait_for(pid_t child);

// A status from waitpid in words: "exited with status 2", "was killed by SIGSEGV".
std::string describe_exit(int status);

}  // namespace tripod
