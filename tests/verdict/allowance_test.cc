#include "verdict/allowance.h"

#include <gmock/gmock.h>

#include <array>

#include "support/message.h"
#include "verdict/policy.h"

namespace tripod::verdict {
namespace {

using test::must;
using test::parse;
using testing::HasSubstr;
using V = pb::Verdict;

// An app with one false alarm, and with the keys of `changes` instead of its own.
pb::Report app(std::string_view changes = "") {
  auto report = parse<pb::Report>(R"(
sample: {format: apk}
app: {package: our.app}
signers: {sha256: ours, verified: true}
findings:
  {title: Syncs SMS, proposed_by: 'rule:sms', severity: suspicious, behaviour: Ads,
   evidence: {method: sync}, techniques: {id: T1}}
)");
  must(read_yaml(changes, "changes", report));
  must(Policy::load()).apply(report);
  return report;
}

Result<pb::Allowance> ask(const pb::Report& report, const std::string& rule = "sms") {
  return ground_allowance(parse<pb::Allowance>("{reason: Ours, rule: '" + rule + "'}"), report);
}

pb::Report allowed(pb::Report report) {
  silence(report, std::array{must(ask(app()))});
  return report;
}

TEST(Allowance, TakesAFindingOutOfEveryOpinionAndKeepsItOnShow) {
  const pb::Report report = allowed(app());
  EXPECT_EQ(report.verdict().label(), V::benign);
  EXPECT_EQ(report.verdict().policy_label(), V::benign);
  EXPECT_EQ(report.verdict().score(), 0);
  EXPECT_TRUE(report.techniques().empty() && report.verdict().category().empty());
  EXPECT_THAT(report.verdict().reason(), HasSubstr("Silenced by an allowance: syncs SMS."));
  EXPECT_EQ(report.silenced(0).finding().evidence(0).method(), "sync");
  EXPECT_EQ(report.silenced(0).allowance().reason(), "Ours");
}

TEST(Allowance, CoversNoOtherSignerPackageOrRule) {
  const std::string inner =
      "findings: {proposed_by: 'rule:sms', severity: suspicious, evidence: {origin: a}}\n";
  for (const std::string& other : std::vector<std::string>{
           "app: {package: our.app2}", "signers: {sha256: theirs, verified: true}",
           "signers: [{sha256: ours}, {sha256: theirs, verified: true}]",
           "signers: {sha256: ours, verified: true, test_key: platform}",
           "findings: {proposed_by: 'rule:sms2', severity: suspicious}",
           inner + "children: {origin: a, package: their.app}",
           inner + "sample: {format: split_set}"}) {
    EXPECT_EQ(allowed(app(other)).DebugString(), app(other).DebugString()) << other;
  }
  EXPECT_EQ(allowed(app(inner + "children: {origin: a}")).silenced_size(), 1);
}

TEST(Allowance, LeavesUnreadCodeUnknown) {
  EXPECT_EQ(allowed(app("coverage: {gaps: {main_logic: true}}")).verdict().label(), V::unknown);
}

TEST(Allowance, SilencesAModelsClaimOnlyIfItRestatesTheFinding) {
  const auto with_claim = [](const std::string& method) {
    pb::Report report = app("basis: {opinion: {label: malicious}}");
    *report.add_findings() = parse<pb::Finding>(
        "{proposed_by: 'explorer:m', severity: malicious, behaviour: Ads, evidence: {method: " +
        method + "}}");
    return allowed(report);
  };
  EXPECT_EQ(with_claim("sync").silenced_size(), 2);
  EXPECT_EQ(with_claim("sync").verdict().label(), V::benign);
  EXPECT_EQ(with_claim("steal").verdict().label(), V::malicious);
}

TEST(Allowance, IsRefusedWithTheCause) {
  for (const auto& [changes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"signers: []", "not signed"},
           {"signers: {sha256: ours}", "only claimed"},
           {"signers: {verified: true, test_key: testkey}", "public test key 'testkey'"},
           {"app: {package: ''}", "no package"},
           {"findings: {proposed_by: 'rule:other', severity: malicious}", "these rules do: other"},
           {"findings: {proposed_by: 'rule:sms', severity: info}", "no rule raises"},
           {"{findings: [], coverage: {gaps: {main_logic: true}}}",
            "unread code cannot be allowed"}}) {
    const Result<pb::Allowance> allowance = ask(app(changes));
    ASSERT_FALSE(allowance) << changes;
    EXPECT_THAT(allowance.error().message, HasSubstr(cause));
  }
  EXPECT_FALSE(ground_allowance(parse<pb::Allowance>("{rule: sms, reason: ' '}"), app()));
  EXPECT_EQ(must(ask(app(), "rule:sms")).id(), must(ask(app())).id());
}

}  // namespace
}  // namespace tripod::verdict
