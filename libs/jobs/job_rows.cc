#include "jobs/job_rows.h"

#include "jobs/queue.h"
#include "jobs/tasks.h"

namespace tripod::jobs {
namespace {

using pb::Job;

// The fields of Totals have the numbers of the states that they count.
void count(pb::Totals& totals, Job::State state, int change) {
  const auto* field = pb::Totals::descriptor()->FindFieldByNumber(state);
  if (field == nullptr) return;
  const auto& reflection = *pb::Totals::GetReflection();
  reflection.SetUInt64(&totals, field, reflection.GetUInt64(totals, field) + change);
}

}  // namespace

JobRows::JobRows(const Job& job) : state(job.state()), entries(queue_entries(job)) {}

Result<Change> write_job(store::Batch& batch, JobRows old, const Job& job) {
  Change change{status_of(job), queue_entries(job), std::move(old.entries)};
  TRIPOD_TRY(requeue(batch, change.withdrawn, change.issued));
  if (old.state != Job::no_state) {
    batch.erase(store::kJobsByState, store::state_prefix(old.state) + job.id());
  }
  if (job.state() == Job::no_state) {
    batch.erase(store::kJobs, job.id());
  } else {
    batch.put(store::kJobs, job.id(), job);
    batch.put(store::kJobsByState, store::state_prefix(job.state()) + job.id(), change.job);
  }
  if (old.state == job.state()) return change;
  pb::Totals totals = TRIPOD_TRY(batch.get(store::kTotals, ""));
  count(totals, old.state, -1);
  count(totals, job.state(), +1);
  batch.put(store::kTotals, "", totals);
  return change;
}

Result<> put_job(store::Batch& batch, const Job& job) {
  JobRows old(TRIPOD_TRY(batch.get(store::kJobs, job.id())));
  if (old.state == Job::running || job.state() == Job::running) {
    return fail("the job {} is running", job.id());
  }
  TRIPOD_TRY(write_job(batch, std::move(old), job));
  return {};
}

Result<> erase_job(store::Batch& batch, const std::string& id) {
  Job gone;
  gone.set_id(id);
  return put_job(batch, gone);
}

}  // namespace tripod::jobs
