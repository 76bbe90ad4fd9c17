#include "verdict/policy.h"

#include <gmock/gmock.h>

#include <random>

#include "base/file.h"
#include "support/message.h"
#include "verdict/carry_over.h"
#include "verdict/report.h"

namespace tripod::verdict {
namespace {

using test::must;
using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;
using V = pb::Verdict;

Result<Policy> policy_of(std::string_view yaml) {
  const test::TempDir overrides;
  must(write_file(overrides.path() / "policy.yaml", yaml));
  return Policy::load(overrides.path());
}

pb::Report judged(const std::string& report, std::string_view policy = "") {
  auto parsed = parse<pb::Report>(report);
  must(policy_of(policy)).apply(parsed);
  return parsed;
}

std::vector<std::uint32_t> shares(const pb::Report& report) {
  std::vector<std::uint32_t> points;
  for (const pb::Finding& finding : report.findings()) points.push_back(finding.points());
  return points;
}

TEST(Policy, AddsUpSeverityGradeAndBehaviour) {
  const pb::Report report = judged(R"(findings:
  - {severity: suspicious, behaviour: Ransom, evidence: [{grade: declared}, {grade: flows}]}
  - {severity: suspicious, evidence: {grade: reachable}}
  - {severity: suspicious, evidence: {grade: present}}
  - {severity: info, evidence: {grade: flows}})");
  EXPECT_THAT(shares(report), ElementsAre(72, 40, 32, 0));
  EXPECT_EQ(report.verdict().score(), 144);
  EXPECT_EQ(report.verdict().policy_label(), V::malicious);
  EXPECT_EQ(report.verdict().label(), V::suspicious);
}

TEST(Policy, ByDefaultOneFindingGivesTheLabelOfItsSeverity) {
  for (const char* severity : {"info", "suspicious", "malicious"}) {
    for (const char* grade : {"declared", "present", "reachable", "flows"}) {
      const V verdict = judged(fmt::format("findings: {{severity: {}, evidence: {{grade: {}}}}}",
                                           severity, grade))
                            .verdict();
      EXPECT_EQ(verdict.policy_label(), verdict.rules_label()) << severity << " " << grade;
    }
  }
}

TEST(Policy, WhatARuleAndAModelBothFoundCountsOnce) {
  const pb::Report report = judged(R"(findings:
  - {severity: suspicious, behaviour: Ads, evidence: {grade: reachable, method: a, steps: {method: b}}}
  - {proposed_by: 'explorer:m', severity: malicious, behaviour: Ads, evidence: {grade: reachable, method: b}}
  - {proposed_by: 'explorer:m', severity: suspicious, behaviour: Ads, evidence: {grade: present, method: a}}
  - {proposed_by: 'explorer:m', severity: suspicious, behaviour: Ads, evidence: [{method: a}, {method: c}]}
  - {proposed_by: 'explorer:m', severity: suspicious, behaviour: Miner, evidence: {method: a}})");
  EXPECT_THAT(shares(report), ElementsAre(40, 110, 0, 32, 32));
  EXPECT_EQ(report.verdict().rules_label(), V::suspicious);
}

TEST(Policy, AScoreThatDecidesStaysWithinTheGuards) {
  const std::string eager = "{decider: policy, points: {info: 40}}";
  const V capable = judged("findings: {severity: info}", eager).verdict();
  EXPECT_EQ(capable.policy_label(), V::suspicious);
  EXPECT_EQ(capable.label(), V::benign);
  EXPECT_THAT(capable.reason(), HasSubstr("no verified finding supports an alert"));

  const std::string lax = "{decider: policy, suspicious_at: 100}";
  const std::string finding = "findings: {severity: suspicious}\n";
  EXPECT_EQ(judged(finding, lax).verdict().label(), V::benign);
  EXPECT_EQ(judged(finding + "coverage: {gaps: {main_logic: true}}", lax).verdict().label(),
            V::unknown);
}

TEST(Policy, CanLetTheRulesDecideOverAModel) {
  const std::string report = "{findings: {severity: malicious}, basis: {opinion: {label: benign}}}";
  EXPECT_EQ(judged(report).verdict().label(), V::suspicious);
  EXPECT_EQ(judged(report, "decider: rules").verdict().label(), V::malicious);
}

TEST(Policy, ItsVersionFollowsItsValuesAlone) {
  const std::string built_in = must(Policy::load()).version();
  EXPECT_EQ(must(policy_of("# Ours.\nsuspicious_at: 30")).version(), built_in);
  EXPECT_NE(must(policy_of("suspicious_at: 31")).version(), built_in);
}

TEST(Policy, AMistakeIsNamed) {
  for (const auto& [yaml, problem] : std::vector<std::pair<std::string, std::string>>{
           {"treshold: 3", "unknown key 'treshold'"},
           {"points: {info: -1}", "not negative"},
           {"points: {suspicious: 151}", "may not fall"},
           {"points: {malicious: 100001}", "the most is 100000"},
           {"grade_percent: {flows: 1001}", "the most is 1000"},
           {"claim_percent: 1001", "the most is 1000"},
           {"suspicious_at: 0", "every app"},
           {"malicious_at: 29", "is above malicious_at"},
           {"behaviours: {name: Spam, percent: 1}", "'Spam' is not one of Privacy Stealing"},
           {"behaviours: {name: Ads}", "needs a percent"},
           {"behaviours: [{name: Ads, percent: 0}, {name: Ads, percent: 1}]", "listed twice"},
           {"decider: me", "one of model, rules, policy"}}) {
    const Result<Policy> policy = policy_of(yaml);
    ASSERT_FALSE(policy) << yaml;
    EXPECT_THAT(policy.error().message,
                testing::AllOf(HasSubstr("policy.yaml"), HasSubstr(problem)));
  }
}

// A sample with findings of the rules and of a model, some rejected, over a few shared methods.
pb::SummarizeTask random_task(std::mt19937& random) {
  const auto fill = [&](pb::Finding& finding, const std::string& author) {
    finding.set_proposed_by(author);
    finding.set_title(fmt::format("Does {}", random() % 100));
    finding.set_severity(static_cast<pb::Finding::Severity>(1 + random() % 3));
    finding.set_behaviour(random() % 2 == 0 ? "Ads" : "Ransom");
    finding.add_techniques()->set_id(fmt::format("T{}", random() % 4));
    pb::Evidence& evidence = *finding.add_evidence();
    evidence.set_grade(static_cast<pb::Evidence::Grade>(1 + random() % 4));
    evidence.set_method(std::to_string(random() % 3));
  };
  pb::SummarizeTask task;
  task.set_analysis(pb::Report::model_reviewed);
  task.mutable_bundle()->add_gaps()->set_main_logic(random() % 3 == 0);
  for (auto rule = random() % 4; rule > 0; --rule) {
    fill(*task.mutable_ranking()->add_findings(), fmt::format("rule:{}", rule));
  }
  for (auto claims = random() % 4; claims > 0; --claims) {
    pb::Thread& thread = *task.add_threads();
    fill(*thread.mutable_claim(), "explorer:m");
    pb::Review& review = *thread.add_reviews();
    review.set_by("reviewer:m");
    review.set_decision(random() % 2 == 0 ? pb::Review::accept : pb::Review::reject);
  }
  return task;
}

Opinion random_opinion(std::mt19937& random) {
  return {static_cast<V::Label>(random() % 5), "banker", "In the model's words."};
}

TEST(Policy, LeavesNoTraceOfTheOneBeforeIt) {
  const Policy usual = must(Policy::load());
  const Policy other = must(policy_of("{decider: policy, points: {info: 9}, suspicious_at: 99}"));
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    const pb::SummarizeTask task = random_task(random);
    pb::Report report = assemble_report(task, random_opinion(random));
    usual.apply(report);
    const std::string first = report.DebugString();
    EXPECT_FALSE(usual.apply(report));
    EXPECT_TRUE(other.apply(report));
    std::uint32_t sum = 0;
    for (const std::uint32_t points : shares(report)) sum += points;
    EXPECT_EQ(sum, report.verdict().score());
    usual.apply(report);
    EXPECT_EQ(report.DebugString(), first);
  }
}

TEST(CarryOver, UnderTheSameRulesGivesTheModelsReportAgain) {
  const Policy policy = must(Policy::load());
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    pb::SummarizeTask task = random_task(random);
    pb::Report earlier = assemble_report(task, random_opinion(random));
    earlier.mutable_coverage()->add_gaps()->set_kind(kModelGap);
    policy.apply(earlier);
    task.clear_threads();
    task.set_analysis(pb::Report::rules_only);
    pb::Report fresh = assemble_report(task);
    carry_over(earlier, fresh);
    policy.apply(fresh);
    EXPECT_EQ(fresh.DebugString(), earlier.DebugString());
  }
}

TEST(CarryOver, AStoredOpinionNeitherClearsNorDisputesANewRulesAlert) {
  const pb::Report earlier =
      judged("{analysis: model_reviewed, basis: {opinion: {label: benign}}}");
  auto fresh = parse<pb::Report>("findings: {severity: malicious, proposed_by: 'rule:new'}");
  carry_over(earlier, fresh);
  must(Policy::load()).apply(fresh);
  EXPECT_EQ(fresh.verdict().label(), V::suspicious);
  EXPECT_FALSE(fresh.findings(0).disputed());
}

}  // namespace
}  // namespace tripod::verdict
