#include "rules/yara.h"

#include <map>

#include "rules/citation.h"

namespace tripod::rules {
namespace {

pb::Finding finding_of(const pb::YaraMatch& match) {
  pb::Finding finding;
  finding.set_title(match.title());
  finding.set_summary(match.summary());
  pb::Finding::Severity severity = pb::Finding::info;
  pb::Finding::Severity_Parse(match.severity(), &severity);
  finding.set_severity(severity);
  finding.set_behaviour(match.behaviour());
  finding.set_category(match.category());
  finding.set_proposed_by("rule:yara/" + match.rule());
  finding.set_benign_uses(match.benign_uses());
  for (const std::string& id : match.attack()) finding.add_techniques()->set_id(id);
  return finding;
}

}  // namespace

std::vector<pb::Finding> yara_findings(const pb::Bundle& bundle) {
  std::map<std::string_view, std::vector<const pb::YaraMatch*>> by_rule;
  for (const pb::YaraMatch& match : bundle.yara()) by_rule[match.rule()].push_back(&match);
  std::vector<pb::Finding> findings;
  for (const auto& [rule, matches] : by_rule) {
    pb::Finding& finding = findings.emplace_back(finding_of(*matches[0]));
    for (const pb::YaraMatch* match : matches) *finding.add_evidence() = cite(*match);
  }
  return findings;
}

}  // namespace tripod::rules
