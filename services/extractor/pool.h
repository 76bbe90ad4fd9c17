// Children that are kept between requests, so that a sample is not loaded again for each.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>

#include "extractor/child.h"

namespace tripod::extractor {

// Threads may share it. A child serves one file for all its life, and one thread at a time.
class Pool {
 public:
  Pool(ChildPlan plan, std::size_t capacity) : plan_(std::move(plan)), capacity_(capacity) {}

  enum class Age : std::uint8_t { kAny, kNew };

  // Calls `work(child, keep)`, which returns an Outcome, with a child that holds the file at
  // `path`. The child is kept if that succeeds and leaves `keep` true.
  template <class Work>
  auto use(const std::string& path, Age age, const Work& work)
      -> std::invoke_result_t<Work, Child&, bool&> {
    Loan loan(*this, path);
    if (age == Age::kNew) loan.child.reset();
    while (true) {
      const bool was_idle = loan.child != nullptr;
      if (!was_idle) loan.child = TRIPOD_TRY(start(path));
      bool keep = true;
      auto outcome = work(*loan.child, keep);
      if (!outcome || !keep) loan.child.reset();
      // One that was idle may have been killed while it waited.
      if (outcome || !was_idle || outcome.error().cause() != pb::Failure::internal) return outcome;
    }
  }

 private:
  struct Idle {
    std::string path;
    std::unique_ptr<Child> child;
  };

  // Takes the file's idle child, if it has one, and at its end gives back whatever `child` holds.
  struct Loan {
    Loan(Pool& lender, const std::string& file);
    Loan(const Loan&) = delete;
    ~Loan();

    Pool& pool;
    const std::string& path;
    std::unique_ptr<Child> child;
  };

  Outcome<std::unique_ptr<Child>> start(const std::string& path) const;

  const ChildPlan plan_;
  const std::size_t capacity_;
  std::mutex mutex_;
  std::deque<Idle> idle_;  // The most recently used first.
  std::multiset<std::string> lent_;
  std::condition_variable returned_;
};

}  // namespace tripod::extractor
