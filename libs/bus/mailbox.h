// Hands values from any thread to a loop that waits on descriptors.
#pragma once

#include <sys/eventfd.h>

#include <mutex>
#include <utility>
#include <vector>

#include "base/file.h"

namespace tripod::bus {

template <class T>
class Mailbox {
 public:
  void post(T value) {
    const std::scoped_lock lock(mutex_);
    values_.push_back(std::move(value));
    eventfd_write(signal_.get(), 1);
  }

  // Everything posted since the last call, in order.
  std::vector<T> take() {
    const std::scoped_lock lock(mutex_);
    eventfd_t count = 0;
    if (!values_.empty()) eventfd_read(signal_.get(), &count);
    return std::exchange(values_, {});
  }

  // Readable while there is something to take.
  int fd() const { return signal_.get(); }

 private:
  std::mutex mutex_;
  std::vector<T> values_;
  UniqueFd signal_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

}  // namespace tripod::bus
