// Jobs in the store. Each call is one step of the state machine, committed as one batch, so that
// the process may die between any two.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "jobs/job_rows.h"
#include "verdict/policy.h"

namespace tripod::pb {
class ConversationRequest;
}

namespace tripod::pb {
class AuditRequest;
}

namespace tripod::jobs {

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

  // These four are durable on return, and give one Change, or none if there is no such job.
  Result<Changes> submit(const pb::Submission& submission);
  Result<Changes> cancel(const std::string& id);
  Result<Changes> abandon(const std::string& id, const std::string& reason);  // It has failed.
  Result<Changes> retry(const std::string& id);

  // Adds a question to a conversation (conversation.h). A question that is refused is an Error too.
  Result<Changes> ask(const pb::ConversationRequest& request);
  // Starts or resumes an audit (gauntlet.h).
  Result<Changes> audit(const pb::AuditRequest& request);
  // Adds an accepted finding to the sample's current report, from which every later one takes it.
  Result<> keep_exchange(const std::string& sha256, const pb::Exchange& exchange);

  // Returns whether any stage has a new version. If so, the workers must be replaced. Each running
  // job is brought up to date when its turn comes.
  bool adopt(pb::Versions versions, verdict::Policy policy);

  // Brings a few current reports up to date, with no model. One that needs only the policy is
  // judged here and now; any other gets a job.
  Result<RescoredPage> rescore(const pb::Request::Rescore& request);

  // Gives new tickets to a running job that began under other versions. Any other is left alone.
  Result<Changes> renew(const std::string& id);

  // Nothing if the job no longer wants it, or needs renew().
  Result<std::optional<pb::Task>> task(const std::string& id, std::uint64_t serial) const;

  Result<Changes> complete(const std::string& id, std::uint64_t serial,
                           const pb::TaskResult& result, std::uint32_t max_attempts);

 private:
  class Step;

  Result<Changes> end(const std::string& id, pb::Job::State state, const std::string& reason);

  store::Store& store_;
  std::filesystem::path data_dir_;
  pb::Versions versions_;
  verdict::Policy policy_;
};

}  // namespace tripod::jobs
