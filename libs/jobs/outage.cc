#include "jobs/outage.h"

#include <algorithm>
#include <utility>

namespace tripod::jobs {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestRest = 60s;
constexpr std::chrono::seconds kLongestRetryAfter = 1h;
// A failure this recent stands for the backend's present state.
constexpr auto kRecent = 2s;
// If this many jobs cannot reach a backend, no other will.
constexpr std::size_t kWitnesses = 3;
constexpr std::size_t kJobsInRound = 256;

}  // namespace

void Outage::fail(const std::string& job, const pb::Failure& failure, Time start, Time now) {
  if (!is_on()) since_ = start;
  // Tasks that were under way together count as one failure.
  if (!is_on() || start >= failed_) rest_ = std::clamp(rest_ * 2, 1s, kLongestRest);
  why_ = failure.message().empty() ? "the backend has failed" : failure.message();
  failed_ = now;
  const std::chrono::seconds told(failure.retry_after_seconds());
  is_told_ = told > 0s;
  retry_at_ = now + (is_told_ ? std::min(told, kLongestRetryAfter) : rest_);
  if (tried_.size() >= kJobsInRound) start_round();
  tried_.insert(job);
  if (favourite_ == job) favourite_.clear();
}

void Outage::wake() {
  retry_at_ = {};
  is_told_ = false;
  start_round();
}

bool Outage::press(const std::string& job, std::chrono::seconds patience, Time now) {
  if (!is_on()) return false;
  const bool tried = has_tried(job);
  if (is_told_ && retry_at_ > now + patience) return true;
  const bool hopeless = failed_ - since_ >= patience && (tried || tried_.size() >= kWitnesses);
  if (hopeless && now - failed_ < kRecent) return true;
  if (!tried) favourite_ = job;
  if (!is_told_) retry_at_ = std::min(retry_at_, tried ? failed_ + kRecent : now);
  return false;
}

std::uint32_t Strikes::fail(const std::string& job, bool suspect) {
  Count& count = jobs_.try_emplace(job, successes_).first->second;
  if (std::exchange(count.successes, successes_) != successes_ || suspect) ++count.strikes;
  return count.strikes;
}

}  // namespace tripod::jobs
