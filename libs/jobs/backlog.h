// One lane of the queue, of which only the front is in memory.
#pragma once

#include <functional>
#include <map>

#include "jobs/queue.h"

namespace tripod::jobs {

class Backlog {
 public:
  // `depth` is the number of the lane's entries in the store.
  Backlog(const store::Store& store, std::string_view lane, std::uint64_t depth = 0)
      : store_(store), prefix_(lane_prefix(lane)), depth_(depth) {}

  // It must hear of each entry that a step has stored or erased.
  void add(const pb::Queued& entry);
  void remove(const pb::Queued& entry);
  // For an entry that no job wants, and that it may or may not have heard the end of.
  void forget(const pb::Queued& entry) { depth_ -= front_.erase(queue_key(entry)); }

  // The first entry that is `wanted`, or null. It is valid until the next change.
  Result<const pb::Queued*> find(const std::function<bool(const pb::Queued&)>& wanted);

  std::uint64_t depth() const { return depth_; }
  std::size_t in_memory() const { return front_.size(); }

 private:
  const store::Store& store_;
  std::string prefix_;
  std::uint64_t depth_;
  // Every entry up to `horizon_`. Reading on from there never passes over the keys of work that is
  // done, which RocksDB keeps for a while.
  std::map<std::string, pb::Queued> front_;
  std::string horizon_;
};

}  // namespace tripod::jobs
