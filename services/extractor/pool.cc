#include "extractor/pool.h"

#include <unistd.h>

#include <algorithm>

namespace tripod::extractor {
namespace {

// Most Queries take a millisecond, and a second child would analyse the whole app again. So a busy
// one is waited for, unless it seems to have stalled.
constexpr std::chrono::seconds kPatience{2};

}  // namespace

Outcome<std::unique_ptr<Child>> Pool::start(const std::string& path) const {
  if (access(path.c_str(), F_OK) == 0 || errno != ENOENT) return Child::start(plan_, path);
  return failure(pb::Failure::internal,
                 "the sample's file is not in the store, as after 'tripod prune'; submit it again");
}

Pool::Loan::Loan(Pool& lender, const std::string& file) : pool(lender), path(file) {
  std::unique_lock lock(pool.mutex_);
  const auto idle = [&] { return std::ranges::find(pool.idle_, path, &Idle::path); };
  pool.returned_.wait_for(lock, kPatience,
                          [&] { return idle() != pool.idle_.end() || !pool.lent_.contains(path); });
  if (const auto found = idle(); found != pool.idle_.end()) {
    child = std::move(found->child);
    pool.idle_.erase(found);
  }
  pool.lent_.insert(path);
}

Pool::Loan::~Loan() {
  // Declared before the lock, so that no thread waits while a large process is torn down.
  std::unique_ptr<Child> evicted;
  const std::lock_guard lock(pool.mutex_);
  pool.lent_.erase(pool.lent_.find(path));
  if (child) pool.idle_.push_front({path, std::move(child)});
  if (pool.idle_.size() > pool.capacity_) {
    evicted = std::move(pool.idle_.back().child);
    pool.idle_.pop_back();
  }
  pool.returned_.notify_all();
}

}  // namespace tripod::extractor
