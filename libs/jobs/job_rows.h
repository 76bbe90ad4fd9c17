// A job's record, with all that is derived from it: the index by state, the totals and the queue.
#pragma once

#include <vector>

#include "store/tables.h"

namespace tripod::jobs {

// A job that a step has changed.
struct Change {
  pb::JobStatus job;
  std::vector<pb::Queued> issued;     // What the step put into the queue,
  std::vector<pb::Queued> withdrawn;  // and what it took out.
};
using Changes = std::vector<Change>;

// What a stored job has in the other tables.
struct JobRows {
  explicit JobRows(const pb::Job& job);

  pb::Job::State state;
  std::vector<pb::Queued> entries;
};

// Stores `job` in place of the one that had `old`. A job with no state is erased.
Result<Change> write_job(store::Batch& batch, JobRows old, const pb::Job& job);

// For jobs that have ended, of which the scheduler need not hear. They refuse any other.
Result<> put_job(store::Batch& batch, const pb::Job& job);
Result<> erase_job(store::Batch& batch, const std::string& id);

}  // namespace tripod::jobs
