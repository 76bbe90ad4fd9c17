#include "verdict/consensus.h"

#include <fmt/format.h>

#include <algorithm>

#include "verdict/threads.h"

namespace tripod::verdict {
namespace {

using Claim = pb::Gauntlet::Claim;

// Room is left for what the tools' analysts find.
constexpr int kMaxClaimsAtStart = kMaxGauntletClaims * 2 / 3;

pb::Review review_of(const Claim& claim) {
  std::vector<std::string> parts;
  for (const auto& [decision, words] :
       {std::pair(pb::Vote::reject, "Rejected"), {pb::Vote::confirm, "Confirmed"}}) {
    std::vector<std::string_view> tools;
    for (const pb::Vote& vote : claim.votes()) {
      if (vote.decision() == decision) tools.push_back(vote.tool());
    }
    if (!tools.empty()) parts.push_back(fmt::format("{} with {}.", words, fmt::join(tools, ", ")));
  }
  pb::Review review;
  review.set_by("gauntlet");
  review.set_decision(tally(claim.votes()) == Claim::thrown_out ? pb::Review::reject
                                                                : pb::Review::accept);
  review.set_reason(fmt::to_string(fmt::join(parts, " ")));
  return review;
}

pb::Finding judged(const Claim& claim) {
  pb::Finding finding = claim.finding();
  *finding.add_reviews() = review_of(claim);
  finding.set_disputed(tally(claim.votes()) != Claim::confirmed);
  return finding;
}

pb::Finding head_of(const pb::Finding& finding) {
  pb::Finding head;
  head.set_title(finding.title());
  head.set_proposed_by(finding.proposed_by());
  return head;
}

void reject_readings(const pb::SummarizeTask& task, const pb::Finding& claim, pb::Report& report) {
  for (const pb::Thread& thread : task.threads()) {
    const pb::Lead& lead = thread.lead();
    if (!is_accepted(thread) || thread.claim().title() != claim.title() || lead.methods().empty()) {
      continue;
    }
    for (pb::Reading& reading : *report.mutable_coverage()->mutable_readings()) {
      if (reading.method() == lead.methods(0).method()) reading.set_outcome(pb::Reading::rejected);
    }
  }
}

}  // namespace

std::vector<pb::Evidence> cited_code(const pb::Finding& finding) {
  std::vector<pb::Evidence> places;
  const auto add = [&places](const auto& point, const std::string& origin) {
    if (point.method().empty()) return;
    pb::Evidence& place = places.emplace_back();
    place.set_method(point.method());
    place.set_offset(point.offset());
    place.set_address(point.address());
    place.set_api(point.api());
    place.set_origin(origin);
  };
  for (const pb::Evidence& cited : finding.evidence()) add(cited, cited.origin());
  for (const pb::Evidence& cited : finding.evidence()) {
    for (const pb::CodePoint& step : cited.steps()) add(step, cited.origin());
  }
  return places;
}

pb::Gauntlet table_of(const std::vector<pb::Finding>& findings) {
  pb::Gauntlet table;
  int left_out = 0;
  for (const bool by_model : {true, false}) {
    for (const pb::Finding& finding : findings) {
      const bool matters = by_model || finding.severity() > pb::Finding::info;
      if (is_claim(finding) != by_model || !matters || finding.disputed() ||
          cited_code(finding).empty()) {
        continue;
      }
      if (table.claims_size() < kMaxClaimsAtStart) {
        *table.add_claims()->mutable_finding() = finding;
      } else {
        ++left_out;
      }
    }
  }
  if (left_out > 0) {
    pb::Gap& gap = *table.add_gaps();
    gap.set_where("the table");
    gap.set_reason(fmt::format("It was full, so {} findings were put to no tool.", left_out));
  }
  return table;
}

Claim::Outcome tally(const google::protobuf::RepeatedPtrField<pb::Vote>& votes) {
  Claim::Outcome worst = Claim::unchecked;
  for (const bool of_dex : {true, false}) {
    const auto count = [&](pb::Vote::Decision decision) {
      return std::ranges::count_if(votes, [&](const pb::Vote& vote) {
        return vote.decision() == decision && is_dex_method(vote.at().method()) == of_dex;
      });
    };
    const auto confirmed = count(pb::Vote::confirm);
    const auto rejected = count(pb::Vote::reject);
    worst = std::max(worst, rejected > confirmed ? Claim::thrown_out
                            : rejected > 0       ? Claim::contested
                            : confirmed > 0      ? Claim::confirmed
                                                 : Claim::unchecked);
  }
  return worst;
}

void apply_gauntlet(const pb::Gauntlet& table, Findings& findings) {
  for (const Claim& claim : table.claims()) {
    const Claim::Outcome outcome = tally(claim.votes());
    if (outcome == Claim::unchecked) continue;
    const bool goes = outcome == Claim::thrown_out && is_claim(claim.finding());
    // The tools' own claims come last, so none is merged into a finding that is still to be found.
    if (!claim.tool().empty()) {
      if (!goes) add_claim(judged(claim), findings);
      continue;
    }
    const auto same = std::ranges::find(findings, claim.finding().SerializeAsString(),
                                        &pb::Finding::SerializeAsString);
    if (same == findings.end()) continue;
    if (goes) {
      findings.erase(same);
    } else {
      *same = judged(claim);
    }
  }
}

void record_gauntlet(const pb::SummarizeTask& task, pb::Report& report) {
  if (!task.has_gauntlet()) return;
  pb::Gauntlet& table = *report.mutable_gauntlet() = task.gauntlet();
  for (pb::Gap& gap : *table.mutable_gaps()) {
    gap.set_kind(kGauntletGap);
    *report.mutable_coverage()->add_gaps() = gap;
  }
  for (Claim& claim : *table.mutable_claims()) {
    claim.set_outcome(tally(claim.votes()));
    pb::Finding head = head_of(claim.finding());
    if (claim.outcome() == Claim::thrown_out && is_claim(head)) {
      *(*report.add_rejected() = head).mutable_reviews() = judged(claim).reviews();
      if (claim.tool().empty()) reject_readings(task, head, report);
    }
    head.set_severity(claim.finding().severity());
    *claim.mutable_finding() = std::move(head);
  }
}

}  // namespace tripod::verdict
