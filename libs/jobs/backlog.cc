#include "jobs/backlog.h"

#include <algorithm>

namespace tripod::jobs {
namespace {

constexpr std::size_t kPage = 256;
constexpr std::size_t kMostKept = 4 * kPage;

}  // namespace

void Backlog::add(const pb::Queued& entry) {
  const std::string key = queue_key(entry);
  const bool has_all = depth_++ == front_.size();
  if (!has_all && key > horizon_) return;
  front_[key] = entry;
  horizon_ = std::max(horizon_, key);
  while (front_.size() > kMostKept) {
    front_.erase(std::prev(front_.end()));
    horizon_ = front_.rbegin()->first;
  }
}

void Backlog::remove(const pb::Queued& entry) {
  const std::string key = queue_key(entry);
  if (front_.erase(key) != 0 || (key > horizon_ && depth_ > front_.size())) --depth_;
}

Result<const pb::Queued*> Backlog::find(const std::function<bool(const pb::Queued&)>& wanted) {
  for (auto at = front_.begin();;) {
    for (; at != front_.end(); ++at) {
      if (wanted(at->second)) return &at->second;
    }
    if (depth_ == front_.size()) return nullptr;
    auto rows = TRIPOD_TRY(store_.scan(kQueue, {prefix_, horizon_, kPage}));
    const std::string reached = rows.empty() ? horizon_ : rows.back().key;
    for (auto& [key, entry] : rows) front_.emplace_hint(front_.end(), key, std::move(entry));
    if (rows.size() < kPage || depth_ < front_.size()) depth_ = front_.size();
    at = front_.upper_bound(std::exchange(horizon_, reached));
  }
}

}  // namespace tripod::jobs
