#include "coordinator/local_model.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "base/local_models.h"
#include "base/text.h"
#include "bus/launch.h"

namespace tripod::coordinator {
namespace {

constexpr int kIdleCheckMilliseconds = 1000;
constexpr std::size_t kMaxNewsBytes = 8192;

}  // namespace

Result<std::string> LocalModel::identity(const pb::ModelSettings& model) const {
  const auto file =
      TRIPOD_TRY(find_model(office_.settings.local_model().directory(), model.name()));
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0) return fail_errno(printable(file.native()));
  return fmt::format("{} bytes={} modified={}.{:09}", model.name(), facts.st_size,
                     facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

Result<std::optional<pb::LocalEndpoint>> LocalModel::demand(const pb::ModelSettings& model) {
  std::string wanted = fmt::format("{} {}", TRIPOD_TRY(identity(model)), model.context_tokens());
  if (!start_error_.empty() && wanted == serves_) return fail("{}", start_error_);
  if (!child_) TRIPOD_TRY(start(model, wanted));
  if (stopping_ || !endpoint_) return std::nullopt;
  if (wanted == serves_) {
    used_ = std::chrono::steady_clock::now();
    return endpoint_;
  }
  if (holders_ == 0) stop("another model is wanted");
  return std::nullopt;
}

void LocalModel::release() {
  --holders_;
  used_ = std::chrono::steady_clock::now();
}

Result<> LocalModel::start(const pb::ModelSettings& model, std::string serves) {
  pb::LocalServerStart order;
  *order.mutable_settings() = office_.settings.local_model();
  order.set_file(TRIPOD_TRY(find_model(order.settings().directory(), model.name())));
  order.set_context_tokens(model.context_tokens());
  order.set_log(office_.settings.data_dir() + "/llama-server.log");
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return fail_errno("cannot make a socket");
  }
  UniqueFd ours(ends[0]);
  const UniqueFd theirs(ends[1]);
  TRIPOD_TRY(bus::launch("tripod-model-server", order, {theirs.get(), STDERR_FILENO}));
  office_.log.event("local_model_starting", {{"model", model.name()}})
      .info("starting llama-server with {}", order.file());
  child_ = std::make_shared<UniqueFd>(std::move(ours));
  serves_ = std::move(serves);
  start_error_.clear();
  listen();
  return {};
}

void LocalModel::stop(std::string_view why) {
  office_.log.event("local_model_stopping").info("stopping llama-server: {}", why);
  stopping_ = true;
  shutdown(child_->get(), SHUT_WR);
}

void LocalModel::listen() {
  office_.workers.run_aside([this, child = child_](const std::stop_token& quit) -> Desk::Finish {
    const std::stop_callback hang_up(quit, [&] { shutdown(child->get(), SHUT_WR); });
    pollfd watched{child->get(), POLLIN, 0};
    // When tripodd exits, it waits here until the server has gone.
    if (poll(&watched, 1, kIdleCheckMilliseconds) <= 0 && !quit.stop_requested()) {
      return [this] { hear({}); };
    }
    std::string bytes(kMaxNewsBytes, '\0');
    const ssize_t size = recv(child->get(), bytes.data(), bytes.size(), 0);
    pb::LocalEndpoint news;
    if (size <= 0 || !news.ParseFromArray(bytes.data(), size)) return [this] { note_end(); };
    return [this, news] { hear(news); };
  });
}

// Empty news is the passing of time.
void LocalModel::hear(const pb::LocalEndpoint& news) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::seconds idle_limit(office_.settings.local_model().idle_seconds());
  listen();
  if (!news.error().empty()) {
    office_.log.event("local_model_failed").warn("{}", news.error());
    stopping_ = true;
    if (!endpoint_) start_error_ = news.error();
    changed_();
    start_error_.clear();
  } else if (!news.url().empty()) {
    office_.log.event("local_model_ready").info("llama-server is ready at {}", news.url());
    endpoint_ = news;
    used_ = now;
    changed_();
  } else if (endpoint_ && !stopping_ && holders_ == 0 && now - used_ >= idle_limit) {
    stop("idle");
  }
}

void LocalModel::note_end() {
  if (!endpoint_ && !stopping_) start_error_ = "tripod-model-server ended with no word of why";
  child_.reset();
  endpoint_.reset();
  stopping_ = false;
  changed_();
  start_error_.clear();
}

}  // namespace tripod::coordinator
