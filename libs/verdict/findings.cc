#include "verdict/findings.h"

#include <algorithm>
#include <set>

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

// The sensitive lines that a claim cites, or failing those all. Which triggers and plumbing it
// cites beside them is a matter of taste.
std::set<std::string> telling_lines(const pb::Finding& claim) {
  std::set<std::string> all;
  std::set<std::string> sensitive;
  for (const pb::Evidence& cited : claim.evidence()) {
    const std::string line = cited.origin() + '\n' + rules::identity(cited);
    all.insert(line);
    if (!cited.capability().empty()) sensitive.insert(line);
  }
  return sensitive.empty() ? all : sensitive;
}

// A technique comes with the citations that earned it.
void absorb(const pb::Finding& repeat, pb::Finding& kept) {
  const int known = kept.techniques_size();
  for (const pb::Technique& technique : repeat.techniques()) {
    if (std::ranges::count(kept.techniques(), technique.id(), &pb::Technique::id) == 0) {
      *kept.add_techniques() = technique;
    }
  }
  for (const pb::Evidence& cited : repeat.evidence()) {
    const bool is_needed = kept.techniques_size() > known || !cited.capability().empty();
    if (is_needed &&
        std::ranges::count(kept.evidence(), rules::identity(cited),
                           [](const auto& old) { return rules::identity(old); }) == 0) {
      *kept.add_evidence() = cited;
    }
  }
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
  const std::set<std::string> lines = telling_lines(claim);
  for (pb::Finding& other : findings) {
    if (!is_claim(other)) continue;
    const std::set<std::string> known = telling_lines(other);
    const bool is_within =
        std::ranges::includes(known, lines) || std::ranges::includes(lines, known);
    if (lines != known && !(is_within && other.behaviour() == claim.behaviour())) continue;
    if (std::pair(claim.severity(), lines.size()) > std::pair(other.severity(), known.size())) {
      other.Swap(&claim);
    }
    return absorb(claim, other);
  }
  *findings.Add() = std::move(claim);
}

void sort_findings(Findings& findings) {
  const auto rank = [](const pb::Finding* f) { return std::pair(f->severity(), best_grade(*f)); };
  std::stable_sort(findings.pointer_begin(), findings.pointer_end(),
                   [&](const pb::Finding* a, const pb::Finding* b) { return rank(a) > rank(b); });
}

}  // namespace tripod::verdict
