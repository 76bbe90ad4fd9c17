#include "coordinator/crew.h"

#include <algorithm>
#include <ranges>

#include "base/split.h"
#include "jobs/queue.h"

namespace tripod::coordinator {
namespace {

constexpr std::uint32_t kFeedsAtOnce = 2;

// On another host, such a URL would name something else.
bool is_on_this_host(std::string_view url) {
  const std::string_view host = split_once(url, "://").second;
  return host.empty() || host.starts_with("127.") || host.starts_with("[::1]") ||
         host.starts_with("0.0.0.0") || host.substr(0, host.find_first_of(":/")) == "localhost";
}

std::size_t affinity(const Worker& worker, std::string_view sample) {
  if (worker.node.empty()) return SIZE_MAX;
  return std::hash<std::string>()(fmt::format("{} {}", worker.id, sample));
}

}  // namespace

void Crew::add(Worker worker) {
  Hand& hand = hands_[worker.id];
  hand.worker = std::move(worker);
}

Crew::Hand* Crew::find(std::uint64_t id) {
  const auto found = hands_.find(id);
  return found == hands_.end() ? nullptr : &found->second;
}

bool Crew::suits(const Hand& hand, const Need& need) const {
  const Worker& worker = hand.worker;
  if (!hand.takes_work || worker.program != need.program) return false;
  const std::string url(jobs::backend_of(need.lane));
  if (url.empty() || worker.node.empty()) return true;
  const bool has_no_need = !keyring_.holds(url) || settings_.cluster().send_model_keys();
  return worker.model_url == url ? has_no_need || worker.has_key
                                 : has_no_need && !is_on_this_host(url);
}

std::uint32_t Crew::slots(const Worker& worker, std::string_view lane) const {
  if (lane == kQueryLane) return settings_.extractor().loaded_samples();
  if (lane == jobs::kUnpackLane) return std::min(worker.slots, kFeedsAtOnce);
  // A model's lane has one limit for all workers.
  return jobs::backend_of(lane).empty() ? worker.slots : UINT16_MAX;
}

bool Crew::covers(const Need& need) const {
  return std::ranges::any_of(std::views::values(hands_),
                             [&](const Hand& hand) { return suits(hand, need); });
}

Crew::Hand* Crew::pick(const Need& need, Clock::time_point now) {
  const auto post_of = [&](const Hand& hand) {
    const auto found = hand.posts.find(need.lane);
    return found == hand.posts.end() ? Post() : found->second;
  };
  const auto load = [&](const Hand& hand) {
    const Post post = post_of(hand);
    if (post.reserved || (need.alone && post.leased > 0)) return 1.0;
    return static_cast<double>(post.leased) / slots(hand.worker, need.lane);
  };
  const auto is_better = [&](const Hand& a, const Hand& b) {
    return need.sample.empty() ? load(a) < load(b)
                               : affinity(a.worker, need.sample) > affinity(b.worker, need.sample);
  };
  Hand* best = nullptr;
  for (Hand& hand : std::views::values(hands_)) {
    if (!suits(hand, need) || now < post_of(hand).rests_until) continue;
    if (best == nullptr || is_better(hand, *best)) best = &hand;
  }
  return best != nullptr && load(*best) < 1 ? best : nullptr;
}

void Crew::unlock(const Worker& worker, pb::ModelSettings& model) const {
  if (worker.node.empty() || settings_.cluster().send_model_keys()) keyring_.unlock(model);
}

}  // namespace tripod::coordinator
