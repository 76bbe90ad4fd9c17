#include "model_server/llama_server.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/lower_case.h"
#include "base/process.h"
#include "base/split.h"
#include "base/text.h"
#include "llm/http.h"
#include "llm/local_server.h"

namespace tripod::model_server {
namespace {

constexpr timespec kStopTime{3, 0};
constexpr std::chrono::seconds kHealthTime{10};
constexpr off_t kMaxLogBytes = 16 << 20;
constexpr std::size_t kMaxQuoteBytes = 300;

Result<unsigned> free_port() {
  const UniqueFd probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe.get(), generic, size) != 0 || getsockname(probe.get(), generic, &size) != 0) {
    return fail_errno("cannot find a free port");
  }
  return ntohs(address.sin_port);
}

// The user's own options may change the model's settings, but not where it listens.
std::vector<std::string> command_for(const std::string& program, const pb::LocalServerStart& order,
                                     unsigned port) {
  const std::uint32_t slots = order.settings().slots();
  const std::string context = std::to_string(std::uint64_t{order.context_tokens()} * slots);
  std::vector<std::string> command = {program, "--model",    order.file(),          "--ctx-size",
                                      context, "--parallel", std::to_string(slots), "--cache-ram",
                                      "2048",  "--no-webui", "--no-slots",          "--offline"};
  command.insert(command.end(), order.settings().arguments().begin(),
                 order.settings().arguments().end());
  command.insert(command.end(), {"--host", "127.0.0.1", "--port", std::to_string(port)});
  return command;
}

[[noreturn]] void become(std::vector<std::string>& command, int log, pid_t parent) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
      dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0) {
    execv(words[0], words.data());
  }
  (void)write_all(log, "error: " + fail_errno(command[0]).value().message + '\n');
  _exit(EXIT_FAILURE);
}

std::string last_error_in(const std::string& log_path) {
  const std::string log = read_file(log_path).value_or("");
  std::string_view found;
  for (const std::string_view line : split(log, '\n')) {
    const std::string lower = lower_case(line);
    // Its last words only repeat that there was an error.
    const bool says_why = lower.find("error") != std::string::npos &&
                          lower.find("exiting due to") == std::string::npos;
    if (says_why) found = line;
  }
  return found.empty() ? "" : ": " + shorten(printable(found), kMaxQuoteBytes);
}

}  // namespace

LlamaServer::~LlamaServer() {
  if (pid_ == 0) return;
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  kill(pid_, SIGTERM);
  sigtimedwait(&child_ended, nullptr, &kStopTime);
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Result<> LlamaServer::start(const pb::LocalServerStart& order) {
  const std::string program = TRIPOD_TRY(llm::find_llama_server(order.settings()));
  const unsigned port = TRIPOD_TRY(free_port());
  address_ = fmt::format("http://127.0.0.1:{}", port);
  std::array<std::uint8_t, 24> random{};
  if (getentropy(random.data(), random.size()) != 0) return fail_errno("cannot make a key");
  key_ = hex(random);
  setenv("LLAMA_API_KEY", key_.c_str(), 1);
  log_path_ = order.log();
  log_ = TRIPOD_TRY(open_file(log_path_, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));

  std::vector<std::string> command = command_for(program, order, port);
  const pid_t parent = getpid();
  // spawn() cannot ask the kernel to end the child with its parent.
  const pid_t child = fork();
  if (child < 0) return fail_errno("cannot start llama-server");
  if (child == 0) become(command, log_.get(), parent);
  pid_ = child;
  return {};
}

pb::LocalEndpoint LlamaServer::endpoint() const {
  pb::LocalEndpoint endpoint;
  endpoint.set_url(address_ + "/v1");
  endpoint.set_key(key_);
  return endpoint;
}

bool LlamaServer::is_healthy() const {
  const auto response = llm::get({.url = address_ + "/health", .timeout = kHealthTime});
  return response && response->status == 200;
}

std::optional<std::string> LlamaServer::fate() {
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
  pid_ = 0;
  return describe_exit(status) + last_error_in(log_path_);
}

void LlamaServer::trim_log() const {
  if (lseek(log_.get(), 0, SEEK_END) > kMaxLogBytes) std::ignore = ftruncate(log_.get(), 0);
}

}  // namespace tripod::model_server
