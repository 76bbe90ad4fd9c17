// The gauntlet's part of a job. Its turns come one at a time, and each hands the table on:
//
//   muster -> discovery, by each tool in order -> challenge, by each in the reverse order
//
// An audit is a job of its own, whose table is somebody else's claims. It has no discovery.
#pragma once

#include <optional>
#include <string>

#include "proto/audit.pb.h"
#include "proto/job.pb.h"

namespace tripod::jobs {

struct Turn {
  pb::GauntletTask::Round round;
  std::string tool;
};

inline bool has_gauntlet(const pb::Job& job) {
  return job.audit() || job.model().profile() == pb::ModelSettings::deep;
}

// Nothing once all have been taken, or if the job has no gauntlet.
std::optional<Turn> next_turn(const pb::Job& job);

// The next turn's share of `tokens`, which are for all that remain.
std::uint64_t share_of_turn(const pb::Job& job, std::uint64_t tokens);

// Whether `table` can be what the next turn made. Only the muster may change the tools, and so the
// number of turns.
bool follows(const pb::Job& job, const pb::Gauntlet& table);

// Back to before the first turn. An audit keeps its claims.
void restart_gauntlet(pb::Job& job);

// The same claims on the same sample under the same model are one job.
std::string audit_id(const pb::AuditRequest& request);
void begin_audit(const pb::AuditRequest& request, pb::Job& job);

}  // namespace tripod::jobs
