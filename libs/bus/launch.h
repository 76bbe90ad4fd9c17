// Starting another of Tripod's programs with a message, which stays out of its arguments and its
// environment.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace google::protobuf {
class MessageLite;
}

namespace tripod::pb {
class Settings;
}

namespace tripod::bus {

// The one argument of a program that launch() started.
inline constexpr std::string_view kLaunched = "--launched";

// Runs `program` in a session of its own, with `message` as its standard input and `descriptors`
// as its 1, 2 and so on.
Result<pid_t> launch(std::string_view program, const google::protobuf::MessageLite& message,
                     std::vector<int> descriptors);

// Whether launch() started this process. If so, `message` is what it was given.
bool was_launched(int argc, char** argv, google::protobuf::MessageLite& message);

// Has this process killed when `parent`, which launched it, ends. False if it already has.
bool die_with(pid_t parent);

// What another process may be told of our settings.
pb::Settings without_secrets(pb::Settings settings);

// As it is loaded, OpenBLAS starts a thread for each core, and they spin. We never give them work,
// so our programs are started with this set to 1.
inline constexpr const char* kBlasThreads = "OPENBLAS_NUM_THREADS";

}  // namespace tripod::bus
