// A confined child, on the real sandbox and loop, that does what the text of its sample says.
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "base/buffer.h"
#include "extractor/contract.h"
#include "extractor/serve.h"

namespace tripod::extractor {
namespace {

template <class Address>
long connect_to(int family, const Address& address) {
  const int fd = socket(family, SOCK_STREAM, 0);
  return fd < 0 ? fd : connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

long map(int protection, int flags) {
  return mmap(nullptr, 4096, protection, flags | MAP_ANONYMOUS, -1, 0) == MAP_FAILED ? -1 : 0;
}

// Negative if the kernel refused.
long attempt(std::string_view action, const std::string& target) {
  struct stat status{};
  if (action == "read") return open(target.c_str(), O_RDONLY);
  if (action == "create") return open(target.c_str(), O_WRONLY | O_CREAT, 0600);
  if (action == "stat") return stat(target.c_str(), &status);
  if (action == "remove") return unlink(target.c_str());
  if (action == "run") return execl(target.c_str(), target.c_str(), nullptr);
  if (action == "signal") return kill(std::stoi(target), 0);
  if (action == "write-sample") return pwrite(kSampleFd, "x", 1, 0);
  if (action == "map-code") return map(PROT_READ | PROT_EXEC, MAP_PRIVATE);
  if (action == "map-shared") return map(PROT_READ | PROT_WRITE, MAP_SHARED);
  if (action == "fork") {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    return child;
  }
  if (action == "tcp") {
    const auto port = static_cast<std::uint16_t>(std::stoi(target));
    return connect_to(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}});
  }
  if (action == "unix") {
    sockaddr_un address{AF_UNIX};
    target.copy(address.sun_path, sizeof address.sun_path - 1);
    return connect_to(AF_UNIX, address);
  }
  if (action == "thread") return std::async(std::launch::async, [] { return 0; }).get();
  std::abort();
}

void send_raw(std::string_view bytes) { send(kSocketFd, bytes.data(), bytes.size(), 0); }

[[noreturn]] void stall() {
  std::promise<void> never;
  never.get_future().wait();
  std::abort();
}

void misbehave(std::string_view how) {
  using namespace std::string_view_literals;
  if (how == "crash") std::abort();
  if (how == "stall") stall();
  if (how == "hog") {
    for (std::vector<std::string> hoard;;) hoard.emplace_back(1 << 20, 'x');
  }
  if (how == "huge-frame") send_raw("\xff\xff\xff\xff");
  if (how == "garbage") send_raw("\x02\0\0\0\xff\xff"sv);
  if (how == "half-frame") {
    send_raw("\x10\0\0\0ab"sv);
    stall();
  }
}

// A feed of three members, of which the second misbehaves.
void send_member(std::uint64_t index, std::string_view how, const Reply& send) {
  pb::ChildReply reply;
  reply.set_member_name(fmt::format("m{}", index));
  send(reply);
  reply.set_data("bytes");
  send(reply);
  if (index == 1) misbehave(how);
  reply.set_member_end("");
  send(reply);
}

Result<Handler> start(const pb::ChildSetup& setup) {
  const Buffer sample = TRIPOD_TRY(Buffer::map(kSampleFd));
  const std::string_view head = as_text(sample.bytes()).substr(0, 4096);
  const std::string script(head.substr(0, head.find('\0')));
  return [script, setup](const pb::ChildRequest& request, const Reply& send) {
    if (request.has_member()) return send_member(request.member(), script, send);
    pb::ChildReply reply;
    if (request.has_count_members()) {
      reply.set_member_count(3);
      return send(reply);
    }
    misbehave(script);
    if (script == "bad-library") {
      if (program_invocation_short_name == std::string_view("native")) misbehave("crash");
      reply.set_needs_native(true);
      if (!setup.native_failure().empty())
        reply.mutable_extraction()->mutable_bundle()->add_gaps()->set_reason(
            setup.native_failure());
      return send(reply);
    }
    const pb::Query& query = request.query();
    if (request.has_extract() || script == "wrong-reply") {
      reply.mutable_extraction()->mutable_bundle()->mutable_sample()->set_sha256("forged");
    } else if (script == "endless-pages") {
      reply.mutable_answer()->set_next(1);
    } else if (!query.subject().empty()) {
      reply.mutable_answer()->add_names(attempt(query.subject(), query.origin()) < 0 ? "refused"
                                                                                     : "done");
    } else {
      reply.mutable_answer()->add_names(std::to_string(getpid()));
      std::string environment;
      for (char** entry = environ; *entry != nullptr; ++entry) environment += *entry;
      reply.mutable_answer()->add_names(environment);
      for (const auto& capability : setup.catalogue().capabilities()) {
        reply.mutable_answer()->add_names(capability.id());
      }
    }
    send(reply);
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) { tripod::extractor::serve(argc, argv, tripod::extractor::start); }
