#include "verdict/findings.h"

#include <algorithm>

#include "rules/citation.h"

namespace tripod::verdict {
namespace {

bool touches_method(const pb::Finding& finding, const pb::Evidence& cited) {
  const auto is_there = [&](const auto& point) { return point.method() == cited.method(); };
  return std::ranges::any_of(finding.evidence(), [&](const pb::Evidence& evidence) {
    return evidence.origin() == cited.origin() &&
           (is_there(evidence) || std::ranges::any_of(evidence.steps(), is_there) ||
            std::ranges::any_of(evidence.route().path(), is_there));
  });
}

}  // namespace

bool is_claim(const pb::Finding& finding) {
  return finding.proposed_by().starts_with(kClaimPrefix);
}

pb::Evidence::Grade best_grade(const pb::Finding& finding) {
  pb::Evidence::Grade best = pb::Evidence::no_grade;
  for (const pb::Evidence& evidence : finding.evidence()) best = std::max(best, evidence.grade());
  return best;
}

bool restates(const pb::Finding& claim, const pb::Finding& by_rule) {
  if (!is_claim(claim) || is_claim(by_rule) || claim.behaviour() != by_rule.behaviour())
    return false;
  bool cites_code = false;
  for (const pb::Evidence& cited : claim.evidence()) {
    if (cited.method().empty()) continue;
    if (!touches_method(by_rule, cited)) return false;
    cites_code = true;
  }
  return cites_code;
}

void add_claim(pb::Finding claim, Findings& findings) {
  const auto says_it_all = [&claim](const pb::Finding& other) {
    const auto is_cited = [&other](const pb::Evidence& line) {
      return std::ranges::any_of(other.evidence(), [&line](const pb::Evidence& cited) {
        return rules::identity(cited) == rules::identity(line) && cited.origin() == line.origin();
      });
    };
    const auto is_named = [&other](const pb::Technique& technique) {
      return std::ranges::count(other.techniques(), technique.id(), &pb::Technique::id) > 0;
    };
    return is_claim(other) && other.behaviour() == claim.behaviour() &&
           other.severity() >= claim.severity() &&
           std::ranges::all_of(claim.evidence(), is_cited) &&
           std::ranges::all_of(claim.techniques(), is_named);
  };
  if (std::ranges::none_of(findings, says_it_all)) *findings.Add() = std::move(claim);
}

void sort_findings(Findings& findings) {
  const auto rank = [](const pb::Finding* f) { return std::pair(f->severity(), best_grade(*f)); };
  std::stable_sort(findings.pointer_begin(), findings.pointer_end(),
                   [&](const pb::Finding* a, const pb::Finding* b) { return rank(a) > rank(b); });
}

}  // namespace tripod::verdict
