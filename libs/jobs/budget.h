// How a sample's tokens are shared out. Every share is fixed before its wave starts, from what
// finished waves have spent, so the cap holds whoever finishes first.
#pragma once

#include <cstdint>

#include "proto/job.pb.h"

namespace tripod::jobs {

// Gives allowances to the inquiries that wait, and then to new ones from the agenda. It gives none
// once the agenda or the tokens have run out, or the paper's stop rule is met.
void fund_wave(pb::Job& job);

// Has an inquiry whose claim was sent back wait for the next wave, if what it has left would not
// pay for the revision. If no wave comes, its lead counts as unread.
void wait_if_short(pb::Inquiry& inquiry);
bool waits(const pb::Inquiry& inquiry);

// How many inquiries the job may come to.
std::uint32_t agenda_size(const pb::Job& job);

// The tokens that the task for `ticket` may use.
std::uint32_t allowance_of(const pb::Job& job, const pb::Ticket& ticket);

}  // namespace tripod::jobs
