#include "extractor/serve.h"

#include <unistd.h>

#include <charconv>
#include <new>

#include "extractor/channel.h"
#include "extractor/contract.h"
#include "extractor/sandbox.h"

// Every way out is _exit: freeing a large analysis piece by piece would only cost time.
namespace tripod::extractor {
namespace {

pb::ChildReply error_reply(std::string message) {
  pb::ChildReply reply;
  reply.set_error(std::move(message));
  return reply;
}

std::uint64_t memory_bytes(int argc, char** argv) {
  const std::string_view text = argc == 2 ? argv[1] : "";
  std::uint32_t mib = 0;
  if (std::from_chars(text.begin(), text.end(), mib).ec != std::errc()) {
    fmt::print(stderr, "This program is started by tripod and tripodd, not by hand.\n");
    _exit(2);
  }
  return std::uint64_t{mib} << 20;
}

}  // namespace

void serve(int argc, char** argv,
           const std::function<Result<Handler>(const pb::ChildSetup&)>& start) {
  Channel channel(kSocketFd);
  const Reply reply = [&](const pb::ChildReply& message) {
    Channel::Status status = channel.send(message);
    if (status == Channel::Status::kTooLarge) {
      status = channel.send(
          error_reply(fmt::format("the result is over the limit of {} MiB", kMaxFrameBytes >> 20)));
    }
    if (status != Channel::Status::kOk) _exit(0);
  };

  std::set_new_handler([] { _exit(kOutOfMemoryStatus); });
  if (const auto confined = confine(memory_bytes(argc, argv)); !confined) {
    reply(error_reply(confined.error().message));
    _exit(1);
  }
  // This also catches a broker that died before the kernel was asked to kill us with it.
  pb::ChildReply greeting;
  greeting.set_confined(true);
  reply(greeting);

  pb::ChildSetup setup;
  if (channel.receive(setup) != Channel::Status::kOk) _exit(0);
  try {
    const Result<Handler> handler = start(setup);
    for (pb::ChildRequest request; channel.receive(request) == Channel::Status::kOk;) {
      handler ? (*handler)(request, reply) : reply(error_reply(handler.error().message));
    }
    _exit(0);
  } catch (const std::system_error& error) {
    // A thread fails to start when there is no room for its stack.
    if (error.code() == std::errc::resource_unavailable_try_again) _exit(kOutOfMemoryStatus);
    throw;
  }
}

}  // namespace tripod::extractor
