#include "verdict/ranker.h"

#include "rules/leads.h"
#include "verdict/own_package.h"
#include "verdict/techniques.h"

namespace tripod::verdict {

Result<Ranker> Ranker::load(const std::filesystem::path& overrides,
                            const std::filesystem::path& data_dir) {
  Ranker ranker;
  ranker.techniques_ = TRIPOD_TRY(knowledge::Techniques::load(overrides, data_dir));
  auto catalogue = TRIPOD_TRY(rules::Catalogue::load(overrides));
  const auto may_name = [&](std::string_view id) { return ranker.techniques_.may_name(id); };
  ranker.rules_ = TRIPOD_TRY(rules::RuleSet::load(overrides, std::move(catalogue), may_name));
  return ranker;
}

Result<pb::Ranking> Ranker::rank(const pb::Bundle& bundle) const {
  pb::Ranking ranking;
  for (pb::Finding& finding : rules_.match(bundle)) {
    for (pb::Technique& technique : *finding.mutable_techniques()) {
      technique.set_id(techniques_.current_id(technique.id()));
    }
    const Problems left_off = ground_techniques(finding, Shown(bundle, finding), techniques_);
    pb::Review review = review_of(verify_rule_finding(bundle, techniques_, finding));
    if (review.decision() != pb::Review::accept) {
      return fail("{} failed verification: {}", finding.proposed_by(), review.reason());
    }
    for (const std::string& problem : left_off) *review.mutable_reason() += " Left off: " + problem;
    *finding.add_reviews() = std::move(review);
    *ranking.add_findings() = std::move(finding);
  }
  for (pb::Lead& lead : rules::rank_leads(bundle, rules_.catalogue(), ranking.findings())) {
    *ranking.add_leads() = std::move(lead);
  }
  ranking.set_own_package(own_package(bundle.app()));
  for (std::string& capability : rules::own_capabilities(bundle, rules_.catalogue())) {
    ranking.add_capabilities(std::move(capability));
  }
  return ranking;
}

}  // namespace tripod::verdict
