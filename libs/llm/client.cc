#include "llm/client.h"

#include <thread>

#include "base/text.h"
#include "llm/protocol.h"

namespace tripod::llm {
namespace {

using namespace std::chrono_literals;

constexpr int kRetries = 3;
constexpr auto kFirstWait = 250ms;
constexpr auto kLongestWait = 60s;  // Past this the job waits, which holds no worker's slot.
constexpr std::size_t kMaxErrorBytes = 300;
// Shorter keys are placeholders such as "none", which an honest reply may hold.
constexpr std::size_t kShortestSecret = 8;

std::string without_key(std::string text, const std::string& key) {
  if (key.empty()) return text;
  constexpr std::string_view kMask = "(key)";
  for (std::size_t at = 0; (at = text.find(key, at)) != std::string::npos; at += kMask.size()) {
    text.replace(at, key.size(), kMask);
  }
  return text;
}

class Client {
 public:
  Client(pb::ModelSettings settings, Transport transport)
      : settings_(std::move(settings)), transport_(std::move(transport)) {}

  Result<Reply> operator()(const Request& request) {
    const std::string& key = settings_.key();
    Result<Reply> reply = exchange(request);
    if (!reply) {
      const std::string cause = printable(without_key(reply.error().message, key));
      return fail("model backend {}: {}", printable(settings_.url()),
                  shorten(cause, kMaxErrorBytes));
    }
    if (key.size() >= kShortestSecret) reply->text = without_key(reply->text, key);
    return reply;
  }

 private:
  Result<Reply> exchange(const Request& request) {
    const std::string& base = settings_.url();
    HttpRequest http{.url = base.substr(0, base.find_last_not_of('/') + 1) + "/chat/completions",
                     .bearer_token = settings_.key(),
                     .timeout = std::chrono::seconds(settings_.timeout_seconds())};
    for (int retries = 0;;) {
      http.json = request_body(request, settings_.name(), dialect_);
      const HttpResponse response = TRIPOD_TRY(transport_.post(http));
      Reading reading = read_response(response);
      const bool is_invalid = !reading.reply && (response.status == 400 || response.status == 422);
      if (is_invalid && dialect_.give_way(response.body)) continue;
      if (!reading.may_pass || !wait_to_retry(transport_, response, retries)) {
        return std::move(reading.reply);
      }
      ++retries;
    }
  }

  pb::ModelSettings settings_;
  Transport transport_;
  Dialect dialect_;
};

}  // namespace

Transport network() {
  return {post, [](std::chrono::milliseconds time) { std::this_thread::sleep_for(time); }};
}

bool wait_to_retry(const Transport& transport, const HttpResponse& response, int retries) {
  if (retries == kRetries || response.retry_after > kLongestWait) return false;
  transport.wait(response.retry_after > 0s ? response.retry_after : kFirstWait * (1 << retries));
  return true;
}

Chat connect(const pb::ModelSettings& settings, Transport transport) {
  return Client(settings, std::move(transport));
}

}  // namespace tripod::llm
