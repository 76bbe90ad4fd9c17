#include "jobs/budget.h"

#include <algorithm>
#include <vector>

#include "jobs/gauntlet.h"
#include "verdict/threads.h"

namespace tripod::jobs {
namespace {

// What each piece of work needs to go well: for a lead, a dossier, one round of look-ups and a
// review. A wave is made smaller before its shares are.
constexpr std::uint64_t kForManifest = 6'000;
constexpr std::uint64_t kForConclusion = 8'000;
constexpr std::uint64_t kForLead = 22'000;
constexpr std::uint64_t kForAlert = 7'000;
// No inquiry gets more than this many times its need, so that one cannot starve the rest.
constexpr std::uint64_t kMostShares = 3;
constexpr int kPaperStopsAt = 5;
// Of the cap. The gauntlet also gets what the leads leave.
constexpr std::uint64_t kGauntletPercent = 40;

std::uint64_t less(std::uint64_t a, std::uint64_t b) { return a - std::min(a, b); }

// What is not spent, and not kept for the conclusion.
std::uint64_t free_tokens(const pb::Job& job) {
  const std::uint64_t cap = job.model().sample_tokens();
  return less(cap, job.spent() + (job.audit() ? 0 : std::min(cap / 4, kForConclusion)));
}

std::uint64_t need_of(const pb::Inquiry& inquiry) {
  return inquiry.of_rule() ? kForAlert : kForLead;
}

pb::Inquiry inquiry_at(const pb::ManifestAnalysis& agenda, int place) {
  pb::Inquiry inquiry;
  inquiry.set_of_rule(place < agenda.alerts_size());
  inquiry.set_next(inquiry.of_rule() ? pb::Inquiry::review : pb::Inquiry::explore);
  inquiry.set_index(inquiry.of_rule() ? agenda.alerts(place)
                                      : agenda.lead_order(place - agenda.alerts_size()));
  return inquiry;
}

bool meets_stop_rule(const pb::Job& job) {
  const auto counts = [](const pb::Inquiry& inquiry) {
    return verdict::is_accepted(inquiry.thread()) &&
           inquiry.thread().claim().severity() > pb::Finding::info;
  };
  return job.model().profile() == pb::ModelSettings::paper &&
         std::ranges::count_if(job.inquiries(), counts) >= kPaperStopsAt;
}

}  // namespace

std::uint32_t agenda_size(const pb::Job& job) {
  const pb::ManifestAnalysis& agenda = job.manifest();
  return agenda.alerts_size() +
         std::min<std::uint32_t>(agenda.lead_order_size(), job.model().max_leads());
}

void fund_wave(pb::Job& job) {
  if (meets_stop_rule(job)) return;
  const std::uint64_t cap = job.model().sample_tokens();
  const std::uint64_t pool =
      less(free_tokens(job), has_gauntlet(job) ? cap * kGauntletPercent / 100 : 0);
  const bool single_agent = verdict::lacks(job.model(), pb::ModelSettings::domain);
  const std::size_t most = single_agent ? 1 : job.model().threads();

  std::vector<pb::Inquiry*> wave;
  std::uint64_t needed = 0;
  for (int place = 0; place < static_cast<int>(agenda_size(job)) && wave.size() < most; ++place) {
    const bool is_new = place >= job.inquiries_size();
    if (!is_new && !waits(job.inquiries(place))) continue;
    const pb::Inquiry fresh = inquiry_at(job.manifest(), place);
    // The last tokens still pay for a dossier with no look-ups.
    if (needed + need_of(fresh) / (wave.empty() ? 2 : 1) > pool) break;
    needed += need_of(fresh);
    if (is_new) *job.add_inquiries() = fresh;
    wave.push_back(job.mutable_inquiries(place));
  }
  for (pb::Inquiry* inquiry : wave) {
    const std::uint64_t share = std::min(pool, needed * kMostShares) * need_of(*inquiry) / needed;
    inquiry->set_allowance(inquiry->spent() + share);
  }
}

void wait_if_short(pb::Inquiry& inquiry) {
  const bool is_short = less(inquiry.allowance(), inquiry.spent()) < kForLead * 3 / 4;
  // A question has no waves.
  if (is_short && inquiry.question().empty()) inquiry.clear_allowance();
}

bool waits(const pb::Inquiry& inquiry) {
  return inquiry.allowance() == 0 && inquiry.question().empty();
}

std::uint32_t allowance_of(const pb::Job& job, const pb::Ticket& ticket) {
  const std::uint64_t cap = job.model().sample_tokens();
  if (ticket.kind() == pb::Ticket::manifest) return std::min(cap / 8, kForManifest);
  if (ticket.kind() == pb::Ticket::conclude) return less(cap, job.spent());
  if (ticket.kind() == pb::Ticket::gauntlet) return share_of_turn(job, free_tokens(job));
  const pb::Inquiry& inquiry = job.inquiries(static_cast<int>(ticket.inquiry()));
  // An Explorer leaves enough for its claim to be reviewed.
  const std::uint64_t kept = ticket.kind() == pb::Ticket::explore
                                 ? std::min<std::uint64_t>(inquiry.allowance() / 4, kForAlert)
                                 : 0;
  return less(inquiry.allowance(), inquiry.spent() + kept);
}

}  // namespace tripod::jobs
