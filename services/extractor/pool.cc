#include "extractor/pool.h"

#include <unistd.h>

#include <algorithm>

namespace tripod::extractor {

Outcome<std::unique_ptr<Child>> Pool::start(const std::string& path) const {
  if (access(path.c_str(), F_OK) == 0 || errno != ENOENT) return Child::start(plan_, path);
  return failure(pb::Failure::internal,
                 "the sample's file is not in the store, as after 'tripod prune'; submit it again");
}

std::unique_ptr<Child> Pool::take(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(idle_, path, &Idle::path);
  if (found == idle_.end()) return nullptr;
  std::unique_ptr<Child> child = std::move(found->child);
  idle_.erase(found);
  return child;
}

void Pool::put(const std::string& path, std::unique_ptr<Child> child) {
  // Declared before the lock, so that no thread waits while a large process is torn down.
  std::unique_ptr<Child> evicted;
  const std::lock_guard lock(mutex_);
  idle_.push_front({path, std::move(child)});
  if (idle_.size() <= capacity_) return;
  evicted = std::move(idle_.back().child);
  idle_.pop_back();
}

}  // namespace tripod::extractor
