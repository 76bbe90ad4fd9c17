#include "verdict/report.h"

#include <gmock/gmock.h>

#include "support/message.h"
#include "verdict/carry_over.h"
#include "verdict/findings.h"
#include "verdict/judge.h"

namespace tripod::verdict {
namespace {

using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;
using V = pb::Verdict;

pb::Report report_on(const std::string& task, const std::optional<Opinion>& opinion = {}) {
  return assemble_report(parse<pb::SummarizeTask>(task), opinion);
}

TEST(Guards, HoldForEveryMixOfRulesClaimsCoverageAndModel) {
  for (int mix = 0; mix < 3 * 3 * 2 * 5; ++mix) {
    const auto rule = static_cast<pb::Finding::Severity>(1 + mix % 3);
    const auto claim = static_cast<pb::Finding::Severity>(1 + mix / 3 % 3);
    const bool unread = mix / 9 % 2 == 1;
    const auto model = static_cast<V::Label>(mix / 18);
    const pb::Report report = report_on(
        fmt::format("bundle: {{gaps: {{main_logic: {}}}}}\n"
                    "ranking: {{findings: {{severity: {}, techniques: {{id: T1}}}}}}\n"
                    "threads: {{claim: {{severity: {}}}, reviews: {{decision: accept}}}}",
                    unread, pb::Finding::Severity_Name(rule), pb::Finding::Severity_Name(claim)),
        Opinion{model});
    SCOPED_TRACE(report.DebugString());
    const V& verdict = report.verdict();
    const bool alerts = verdict.label() >= V::suspicious;
    const bool clears_claims = model == V::benign || model == V::unknown;
    EXPECT_EQ(alerts, rule > pb::Finding::info || (claim > pb::Finding::info && !clears_claims));
    EXPECT_EQ(verdict.label() == V::unknown, unread && !alerts);
    EXPECT_EQ(verdict.category().empty(), !alerts);
    EXPECT_EQ(report.techniques().empty(), !alerts);
    if (model == V::no_label || model == V::unknown) {
      EXPECT_EQ(verdict.label(),
                std::max(verdict.rules_label(), alerts ? V::suspicious : V::benign));
    } else if (alerts) {
      EXPECT_EQ(verdict.label(), std::max(model, V::suspicious));
    }
  }
}

TEST(Report, AModelThatClearsAnAlertOnlyDisputesIt) {
  const pb::Report report = report_on(
      "ranking: {findings: {title: Steals SMS, severity: malicious, proposed_by: rule:x}}",
      Opinion{V::benign, "", "Nothing to see."});
  EXPECT_EQ(report.verdict().rules_label(), V::malicious);
  EXPECT_EQ(
      report.verdict().reason(),
      "Verified: steals SMS. The model said benign, but it cannot clear an alert of the rules.");
  EXPECT_TRUE(report.findings(0).disputed());
  EXPECT_THAT(report.summary(), testing::StartsWith("Signs of abuse: steals SMS."));
}

TEST(Guards, AnAnalystsFindingAlertsThoughTheModelHadSaidBenign) {
  pb::Report report = report_on("", Opinion{V::benign, "", "Nothing to see."});
  const auto label_with = [&report](const std::string& finding) {
    add_exchange(parse<pb::Exchange>("finding: " + finding), report);
    judge(report);
    return report.verdict().label();
  };
  EXPECT_EQ(label_with("{severity: info, proposed_by: 'explorer:m', evidence: {offset: 1}}"),
            V::benign);
  EXPECT_EQ(label_with("{title: Spies, severity: malicious, proposed_by: 'explorer:m', "
                       "evidence: {offset: 2}}"),
            V::suspicious);
  EXPECT_EQ(report.verdict().reason(),
            "Verified: spies. The model said benign, but it has not seen what an analyst added.");
  EXPECT_THAT(report.summary(), testing::StartsWith("Signs of abuse: spies."));
}

TEST(Claims, ThoseFromTheTwoEndsOfOneFlowBecomeOne) {
  Findings findings;
  const auto add = [&findings](const std::string& claim) {
    add_claim(parse<pb::Finding>("{proposed_by: 'explorer:m', " + claim + "}"), findings);
  };
  const std::string source = "{method: a, capability: sms.read}";
  const std::string sink = "{method: b, capability: network.send}";
  add("title: Sink, severity: suspicious, techniques: {id: T1}, evidence: [{method: trigger}, " +
      sink + "]");
  add("title: Both, severity: suspicious, techniques: {id: T2}, evidence: [" + source + ", " +
      sink + "]");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].title(), "Both");
  EXPECT_EQ(findings[0].techniques_size(), 2);

  add("title: Other, severity: malicious, evidence: [{method: c, capability: contacts.read}, " +
      sink + "]");
  EXPECT_EQ(findings.size(), 2);
}

TEST(Report, TheCategoryIsTheModelsIfValidOrElseThatOfTheWorstFindings) {
  const std::string task = R"(ranking: {findings: [{severity: suspicious, category: ransomware},
      {severity: malicious, category: trojan}, {severity: malicious, category: spyware}]})";
  EXPECT_EQ(report_on(task).verdict().category(), "spyware");
  EXPECT_EQ(report_on(task, Opinion{V::malicious, "banker"}).verdict().category(), "banker");
  EXPECT_EQ(report_on(task, Opinion{V::malicious, "worm"}).verdict().category(), "spyware");
}

TEST(Report, KeepsNothingButTheTitleAndReviewsOfARejectedClaim) {
  const pb::Report report = report_on(R"(
ranking:
  findings: {severity: suspicious, evidence: {method: m, offset: 1}}
  leads: [{title: A, methods: {method: a}}, {title: A, methods: {method: b}}]
threads:
  lead: {title: A, methods: {method: a}}
  claim: {title: Guess, summary: s, evidence: {method: m, offset: 1}, techniques: {id: T1}}
  reviews: [{by: verifier, decision: accept}, {by: 'reviewer:x', decision: reject}]
)");
  ASSERT_EQ(report.findings_size(), 1);
  EXPECT_EQ(
      report.rejected(0).ShortDebugString(),
      R"(title: "Guess" proposed_by: "explorer:" reviews { by: "verifier" decision: accept } )"
      R"(reviews { by: "reviewer:x" decision: reject })");
  EXPECT_THAT(report.coverage().unread_leads(), ElementsAre("A"));
  EXPECT_EQ(report.techniques_size(), 0);
}

TEST(Report, ARulesFindingShowsItsReviewAndOutlivesARejection) {
  const pb::Report report = report_on(R"(
ranking: {findings: [{title: A, severity: suspicious}, {title: B, severity: suspicious}]}
threads:
  - {of_rule: true, claim: {title: B, severity: suspicious}, reviews: {decision: reject}}
  - {of_rule: true, claim: {title: A, severity: suspicious}, reviews: {decision: accept}}
)");
  ASSERT_EQ(report.findings_size(), 2);
  EXPECT_EQ(report.findings(0).reviews(0).decision(), pb::Review::accept);
  EXPECT_FALSE(report.findings(0).disputed());
  EXPECT_TRUE(report.findings(1).disputed());
  EXPECT_EQ(report.rejected_size(), 0);
  EXPECT_EQ(report.verdict().label(), V::suspicious);
}

TEST(Report, SaysWhatBecameOfEachLeadAndKeepsOneOfTwoEqualClaims) {
  const pb::Report report = report_on(R"(
analysis: model_reviewed
ranking: {leads: [{title: A}, {title: B}, {title: C}, {title: D}, {title: E}, {title: F}]}
manifest: {lead_order: [0, 1, 2, 3, 4]}
threads:
  - {lead: {title: A}, claim: {evidence: [{offset: 1}, {offset: 2}]}, reviews: {decision: accept}}
  - {lead: {title: B}, claim: {evidence: {offset: 2}}, reviews: {decision: accept}}
  - {lead: {title: C}, answer: A map.}
  - {lead: {title: D}, out_of_tokens: true, reviews: {reason: spent}}
)");
  std::string outcomes;
  for (const pb::Reading& reading : report.coverage().readings()) {
    outcomes += pb::Reading::Outcome_Name(reading.outcome()) + reading.note() + " ";
  }
  EXPECT_EQ(outcomes, "accepted accepted ordinaryA map. out_of_tokens unread skipped ");
  EXPECT_THAT(report.coverage().unread_leads(), ElementsAre("D", "E", "F"));
  EXPECT_EQ(report.coverage().gaps_size(), 2);
  EXPECT_EQ(report.findings_size(), 1);
}

TEST(Report, AChildsFactsCountAndSayWhereTheyAre) {
  const pb::Report report = report_on(R"(
bundle:
  children:
    origin: assets/a.apk
    app: {package: inner}
    gaps: {reason: it is packed, main_logic: true}
    indicators: {value: c2.invalid}
    anomalies: {file: classes.dex}
)");
  EXPECT_EQ(report.verdict().label(), V::unknown);
  EXPECT_THAT(report.verdict().reason(), HasSubstr("it is packed"));
  EXPECT_EQ(report.children(0).package(), "inner");
  EXPECT_EQ(report.coverage().gaps(0).origin(), "assets/a.apk");
  EXPECT_EQ(report.indicators(0).origin(), "assets/a.apk");
  EXPECT_EQ(report.anomalies(0).file(), "assets/a.apk!/classes.dex");
}

TEST(Report, OnABenignAppSaysWhatItCanDoAndSetsEveryPromisedField) {
  const pb::Report report = report_on("ranking: {capabilities: [reads SMS, records audio]}");
  EXPECT_EQ(report.summary(),
            "No sign of abuse was found. The app's own code reads SMS and records audio. "
            "No network call was found in its own reachable code.");
  EXPECT_TRUE(report.has_sample() && report.has_app() && report.has_verdict() &&
              report.has_usage() && report.coverage().has_code());
}

}  // namespace
}  // namespace tripod::verdict
