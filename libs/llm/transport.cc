#include "llm/transport.h"

#include <algorithm>
#include <charconv>
#include <thread>

namespace tripod::llm {
namespace {

using namespace std::chrono_literals;

constexpr int kRetries = 3;
constexpr auto kFirstWait = 250ms;
constexpr auto kLongestWait = 60s;  // Past this the job waits, which holds no worker's slot.
constexpr std::chrono::seconds kLongestAsked = 24h;

}  // namespace

Transport network() {
  return {post, get, [](std::chrono::milliseconds time) { std::this_thread::sleep_for(time); }};
}

std::chrono::milliseconds wait_asked_by(const HttpResponse& response) {
  const std::string exact = response.header("retry-after-ms");
  std::uint32_t milliseconds = 0;
  std::from_chars(exact.data(), exact.data() + exact.size(), milliseconds);
  if (milliseconds == 0) return std::min(response.retry_after, kLongestAsked);
  return std::min<std::chrono::milliseconds>(milliseconds * 1ms, kLongestAsked);
}

bool wait_to_retry(const Transport& transport, const HttpResponse& response, int retries) {
  const std::chrono::milliseconds asked = wait_asked_by(response);
  if (retries == kRetries || response.timed_out || asked > kLongestWait) return false;
  transport.wait(asked > 0s ? asked : kFirstWait * (1 << retries));
  return true;
}

}  // namespace tripod::llm
