// A job as a pure state machine. Its tickets are the tasks that it waits for, and follow from what
// it has done:
//
//   extract -> rank -> report [-> manifest -> waves of (explore <-> review)
//                              [-> the gauntlet's turns] -> conclude]
//                   -> the gauntlet's turns, if the job is an audit
//                   -> explore <-> review, for each question, if the job is a conversation
//           -> unpack, page by page, if the sample is a feed
#pragma once

#include <cstdint>
#include <string>

#include "proto/job.pb.h"

namespace tripod::jobs {

// The sample's hash, followed by a digest of the model settings that can change a report.
std::string job_id(const std::string& sha256, const pb::ModelSettings& model);

// Starts a new job, or resumes an old one in whatever state. It keeps the work that is still good
// under `current`, so it may be done at once.
void open(pb::Job& job, const pb::Versions& current, const pb::Stages& stored);

// The ticket that still awaits a result, or null.
const pb::Ticket* find_ticket(const pb::Job& job, std::uint64_t serial);

// Takes the result for a ticket, and returns whether it was what the ticket asked for. A failure
// that may pass gets a new ticket, `max_attempts` in all. A result with no ticket changes nothing.
// Past the daily cap the job ends on the rules' report, and open() takes the model's part up again.
// Within a wave, the order of the results does not affect what the job comes to.
bool advance(pb::Job& job, std::uint64_t serial, const pb::TaskResult& result,
             std::uint32_t max_attempts);

// Ends a job that is running. open() resumes it.
void stop(pb::Job& job, pb::Job::State state, const std::string& reason);

}  // namespace tripod::jobs
