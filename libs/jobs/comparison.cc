#include "jobs/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace tripod::jobs {
namespace {

auto gist(const pb::Verdict& verdict) {
  return std::tuple(verdict.label(), verdict.rules_label(), verdict.policy_label(),
                    verdict.category(), verdict.score());
}

Outcome summed_up(const pb::Report& report) {
  Outcome outcome{.verdict = report.verdict(), .revision = report.revision()};
  for (const pb::Finding& finding : report.findings()) {
    outcome.findings.insert(fmt::format("{} ({})", finding.proposed_by(),
                                        pb::Finding::Severity_Name(finding.severity())));
  }
  return outcome;
}

}  // namespace

Outcome outcome_of(const pb::Report& stored, const Allowances& allowances) {
  if (!allowances.name(stored.app().package())) return summed_up(stored);
  pb::Report shown = stored;
  allowances.present(shown);
  return summed_up(shown);
}

void compare(const pb::Listing& sample, const Outcome& before, const Outcome& after,
             pb::Rescoring& rescoring) {
  const auto& had = before.findings;
  const auto& has = after.findings;
  if (had == has && gist(before.verdict) == gist(after.verdict)) {
    return rescoring.set_unchanged(rescoring.unchanged() + 1);
  }
  pb::Rescored& change = *rescoring.add_changed();
  *change.mutable_sample() = sample.sample();
  change.set_package(sample.app().package());
  change.set_name(sample.name());
  *change.mutable_before() = before.verdict;
  *change.mutable_after() = after.verdict;
  change.set_earlier_revision(before.revision);
  change.set_revision(after.revision);
  using google::protobuf::RepeatedFieldBackInserter;
  std::set_difference(has.begin(), has.end(), had.begin(), had.end(),
                      RepeatedFieldBackInserter(change.mutable_gained()));
  std::set_difference(had.begin(), had.end(), has.begin(), has.end(),
                      RepeatedFieldBackInserter(change.mutable_lost()));
}

}  // namespace tripod::jobs
