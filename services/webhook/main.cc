// tripod-webhook: posts the letters in tripodd's outbox, as a client of that daemon.
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "bus/launch.h"
#include "client/session.h"
#include "coordinator/log.h"
#include "llm/http.h"
#include "proto/webhook.pb.h"
#include "render/json.h"
#include "webhook/signer.h"

namespace tripod::webhook {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;
using Clock = std::chrono::steady_clock;

constexpr int kSignalFd = 3;
constexpr int kMostDoublings = 7;
constexpr seconds kLongestWait = 1h;

struct Failure {
  std::string why;
  // Otherwise the fault may be this letter's, which must not hold up the others.
  bool receiver_is_down = true;
  seconds retry_after{};
};

class Sender {
 public:
  Sender(const pb::WebhookStart& start, Signer signer, const coordinator::Log& log)
      : start_(start), own_(start.settings().webhook()), signer_(std::move(signer)), log_(log) {}

  Result<> run() {
    while (true) {
      const std::optional<Failure> outage = TRIPOD_TRY(send_all());
      if (!start_.stays()) return {};
      if (outage) {
        const auto end = Clock::now() + std::max(pause(outages_++), outage->retry_after);
        while (Clock::now() < end && await_signal(end) < pb::WebhookStart::hurry) continue;
        continue;
      }
      if (held_.empty()) refusals_ = 0;
      const bool hurried = await_signal(held_.empty() ? Clock::now() + kLongestWait : retry_at_) >=
                           pb::WebhookStart::hurry;
      if (hurried || Clock::now() >= retry_at_) {
        held_.clear();
        after_ = 0;
      }
    }
  }

 private:
  // Until there are no more letters, or the receiver is down.
  Result<std::optional<Failure>> send_all() {
    client::Output output({});
    client::Session session(start_.settings(), output, bus::Launch::kNever);
    pb::Delivery news;
    for (std::optional<Failure> failure;;) {
      news.set_after(after_);
      const pb::Letters next = TRIPOD_TRY(session.ask<pb::Letters>(news));
      if (failure && failure->receiver_is_down) return failure;
      if (next.letters().empty()) return std::nullopt;
      news.Clear();
      failure = send_page(next, news);
    }
  }

  // Stops at the first failure, and after a second, so that few are sent again after a crash.
  std::optional<Failure> send_page(const pb::Letters& page, pb::Delivery& news) {
    const auto end = Clock::now() + 1s;
    for (const pb::Letter& letter : page.letters()) {
      const std::string& sample = letter.event().data().sha256();
      if (!sample.empty() && held_.contains(sample)) {
        after_ = letter.serial();
        continue;
      }
      std::optional<Failure> failure = send(letter);
      if (!failure || !failure->receiver_is_down) {
        after_ = letter.serial();
        outages_ = 0;
      }
      if (failure) {
        news.set_failed(letter.serial());
        news.set_failure(failure->why);
        if (!failure->receiver_is_down) hold(sample);
        return failure;
      }
      news.add_accepted(letter.serial());
      if (Clock::now() > end) break;
    }
    return std::nullopt;
  }

  void hold(const std::string& sample) {
    if (held_.empty()) retry_at_ = Clock::now() + pause(refusals_++);
    held_.insert(sample);
  }

  std::optional<Failure> send(const pb::Letter& letter) const {
    std::optional<Failure> failure = post(letter);
    const pb::WebhookEvent& event = letter.event();
    const coordinator::Log log = log_.event(
        failure ? "webhook_failed" : "webhook_delivered",
        {{"id", letter.id()}, {"type", event.type()}, {"sha256", event.data().sha256()}});
    if (failure) {
      log.warn("webhook: {} did not take {}: {}", signer_.receiver(), letter.id(), failure->why);
    } else {
      log.info("webhook: {} took {}, a {}", signer_.receiver(), letter.id(), event.type());
    }
    return failure;
  }

  std::optional<Failure> post(const pb::Letter& letter) const {
    llm::HttpRequest request{.url = own_.url(),
                             .json = render::json(letter.event()),
                             .timeout = seconds(own_.timeout_seconds())};
    request.headers = signer_.headers(letter.id(), std::time(nullptr), request.json);
    const Result<llm::HttpResponse> response = llm::post(request);
    if (!response) return Failure{response.error().message};
    const int status = response->status;
    if (status == 0) return Failure{response->body};
    if (status / 100 == 2) return std::nullopt;
    const bool of_letter = std::set{400, 409, 413, 422, 500}.contains(status);
    return Failure{fmt::format("HTTP {}", status), !of_letter,
                   std::min(response->retry_after, kLongestWait)};
  }

  seconds pause(int earlier_failures) const {
    return seconds(own_.retry_seconds() << std::min(earlier_failures, kMostDoublings));
  }

  // The sum of the signals that have come, or 0 at `end`.
  static eventfd_t await_signal(Clock::time_point end) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
    pollfd signals{.fd = kSignalFd, .events = POLLIN};
    eventfd_t sum = 0;
    if (poll(&signals, 1, static_cast<int>(std::max(left, 0ms).count())) > 0) {
      eventfd_read(kSignalFd, &sum);
    }
    return sum;
  }

  const pb::WebhookStart& start_;
  const pb::WebhookSettings& own_;
  const Signer signer_;
  const coordinator::Log& log_;

  std::uint64_t after_ = 0;
  int outages_ = 0;
  // Samples with a letter that was refused. Their later ones wait behind it, until `retry_at_`.
  std::set<std::string> held_;
  Clock::time_point retry_at_;
  int refusals_ = 0;
};

int run(int argc, char** argv) {
  pb::WebhookStart start;
  if (!bus::was_launched(argc, argv, start)) {
    fmt::print(stderr, "tripod-webhook is started by tripodd: set webhook.url\n");
    return client::kExitError;
  }
  if (!bus::die_with(start.daemon_pid())) return 0;
  std::signal(SIGPIPE, SIG_IGN);
  const coordinator::Log log(start.settings().log(), "tripod-webhook");
  const Result<> done =
      Signer::from(start.settings().webhook()).and_then([&](const Signer& signer) {
        return Sender(start, signer, log).run();
      });
  if (!done) log.warn("webhook: {}", done.error().message);
  return done ? 0 : client::kExitError;
}

}  // namespace
}  // namespace tripod::webhook

int main(int argc, char** argv) { return tripod::webhook::run(argc, argv); }
