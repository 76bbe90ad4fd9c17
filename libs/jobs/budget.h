// How a sample's tokens are shared out. Every share is fixed before its wave starts, from what
// finished waves have spent, so the cap holds whoever finishes first.
#pragma once

#include <cstdint>
#include <vector>

#include "proto/job.pb.h"

namespace tripod::jobs {

// The inquiries of the next wave, each with its allowance. None once the agenda or the tokens have
// run out, or the paper's stop rule is met.
std::vector<pb::Inquiry> next_wave(const pb::Job& job);

// How many inquiries the job may come to.
std::uint32_t agenda_size(const pb::Job& job);

// The tokens that the task for `ticket` may use.
std::uint32_t allowance_of(const pb::Job& job, const pb::Ticket& ticket);

}  // namespace tripod::jobs
