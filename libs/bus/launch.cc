#include "bus/launch.h"

#include <google/protobuf/message_lite.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/file.h"
#include "base/heap.h"
#include "base/process.h"
#include "base/settings.h"

namespace tripod::bus {
namespace {

constexpr const char* kTunables = "GLIBC_TUNABLES";

}  // namespace

Result<pid_t> launch(std::string_view program, const google::protobuf::MessageLite& message,
                     std::vector<int> descriptors) {
  const UniqueFd input(memfd_create("launch", MFD_CLOEXEC));
  if (!input) return fail_errno("cannot create a file in memory");
  TRIPOD_TRY(write_all(input.get(), message.SerializeAsString()));
  lseek(input.get(), 0, SEEK_SET);
  descriptors.insert(descriptors.begin(), input.get());
  std::vector<std::string> environment = environment_for_children();
  if (std::getenv(kTunables) == nullptr) environment.emplace_back(kHeapTuning);
  if (std::getenv(kBlasThreads) == nullptr)
    environment.push_back(fmt::format("{}=1", kBlasThreads));
  return spawn({sibling_program(program), std::string(kLaunched)},
               {.descriptors = std::move(descriptors),
                .environment = std::move(environment),
                .new_session = true});
}

bool was_launched(int argc, char** argv, google::protobuf::MessageLite& message) {
  // The tuning has been read by now, and is not meant for what we start, such as llama-server.
  const char* tuning = std::getenv(kTunables);
  if (tuning != nullptr && kHeapTuning == fmt::format("{}={}", kTunables, tuning))
    unsetenv(kTunables);
  const char* threads = std::getenv(kBlasThreads);
  if (threads != nullptr && std::string_view(threads) == "1") unsetenv(kBlasThreads);
  return argc == 2 && argv[1] == kLaunched && message.ParseFromFileDescriptor(STDIN_FILENO);
}

bool die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return getppid() == parent;
}

pb::Settings without_secrets(pb::Settings settings) {
  settings.mutable_model()->clear_key();
  settings.clear_web();
  settings.clear_webhook();
  return settings;
}

}  // namespace tripod::bus
