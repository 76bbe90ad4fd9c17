// Jobs in the store. Each call is one step of the state machine, committed as one batch, so that
// the process may die between any two.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "store/tables.h"
#include "verdict/policy.h"

namespace tripod::jobs {

// A job that a step has changed.
struct Change {
  pb::JobStatus job;
  std::vector<pb::Ticket> issued;  // The tickets that somebody must now work on.
  bool bulk = false;
  std::string arrived;  // The time of its sighting.
};
using Changes = std::vector<Change>;

// One page of a request to rescore.
struct RescoredPage {
  pb::Rescoring rescoring;
  std::string next;  // The `after` of the next page; empty on the last.
  Changes changes;
};

// An Error from any of these is the store's: one that concerns a job is that job's reason.
class Ledger {
 public:
  Ledger(store::Store& store, std::filesystem::path data_dir, pb::Versions versions,
         verdict::Policy policy)
      : store_(store),
        data_dir_(std::move(data_dir)),
        versions_(std::move(versions)),
        policy_(std::move(policy)) {}

  // The jobs that were running when the last daemon stopped, with all their tickets.
  Result<Changes> recover();

  // These three are durable on return, and give one Change, or none if there is no such job.
  Result<Changes> submit(const pb::Submission& submission);
  Result<Changes> cancel(const std::string& id);
  Result<Changes> retry(const std::string& id);

  // Returns whether any stage has a new version. If so, workers and running jobs are out of date:
  // replace the first, and recover() the second.
  bool adopt(pb::Versions versions, verdict::Policy policy);

  // Brings a few current reports up to date, with no model. One that needs only the policy is
  // judged here and now; any other gets a job.
  Result<RescoredPage> rescore(const pb::Request::Rescore& request);

  // Nothing if the job no longer wants it.
  Result<std::optional<pb::Task>> task(const std::string& id, std::uint64_t serial) const;

  Result<Changes> complete(const std::string& id, std::uint64_t serial,
                           const pb::TaskResult& result, std::uint32_t max_attempts);

 private:
  class Step;

  store::Store& store_;
  std::filesystem::path data_dir_;
  pb::Versions versions_;
  verdict::Policy policy_;
};

}  // namespace tripod::jobs
