// Children that are kept between requests, so that a sample is not loaded again for each.
#pragma once

#include <deque>
#include <mutex>

#include "extractor/child.h"

namespace tripod::extractor {

// Threads may share it. A child serves one file for all its life, and one thread at a time.
class Pool {
 public:
  Pool(ChildPlan plan, std::size_t capacity) : plan_(std::move(plan)), capacity_(capacity) {}

  // Calls `work(child, keep)`, which returns an Outcome, with a child that holds the file at
  // `path`. The child is kept if that succeeds and leaves `keep` true.
  template <class Work>
  auto use(const std::string& path, const Work& work) -> std::invoke_result_t<Work, Child&, bool&> {
    std::unique_ptr<Child> child = take(path);
    const bool was_idle = child != nullptr;
    if (!was_idle) child = TRIPOD_TRY(start(path));
    bool keep = true;
    auto outcome = work(*child, keep);
    // It may have been killed while it waited.
    if (!outcome && was_idle && outcome.error().cause() == pb::Failure::internal) {
      return use(path, work);
    }
    if (outcome && keep) put(path, std::move(child));
    return outcome;
  }

 private:
  struct Idle {
    std::string path;
    std::unique_ptr<Child> child;
  };

  Outcome<std::unique_ptr<Child>> start(const std::string& path) const;
  std::unique_ptr<Child> take(const std::string& path);
  void put(const std::string& path, std::unique_ptr<Child> child);

  const ChildPlan plan_;
  const std::size_t capacity_;
  std::mutex mutex_;
  std::deque<Idle> idle_;  // The most recently used first.
};

}  // namespace tripod::extractor
