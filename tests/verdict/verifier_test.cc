#include "verdict/verifier.h"

#include <gmock/gmock.h>

#include "support/message.h"
#include "verdict/ranker.h"

namespace tripod::verdict {
namespace {

using test::must;
using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kFacts = R"(
methods:
  method: LA;->read()V
  routes: &route {entry: {kind: receiver, method: LA;->on()V}, path: {method: LA;->on()V}}
  calls: {capability: sms.read, at: {method: LA;->read()V, offset: 2}}
flows:
  from: sms.read
  to: network.send
  source: {method: LA;->read()V, offset: 2}
  sink: {method: LA;->post()V, offset: 2}
  routes: *route
)";

// An app whose every method has the same two lines, and in which only helper() has a caller.
Result<pb::Answer> ask(const pb::Query& query) {
  const std::string name = query.subject().substr(0, query.subject().find('('));
  switch (query.kind()) {
    case pb::Query::method:
      if (!name.starts_with("LA;")) return parse<pb::Answer>("error: no such method");
      return parse<pb::Answer>("methods: {method: '" + name + R"(()V', lines: [
          {offset: 4, folded: 2, text: 'out.write(sms.getBody())'}, {offset: 9, text: return}]})");
    case pb::Query::callers:
      return parse<pb::Answer>(name == "LA;->helper" ? "points: {method: LA;->on()V}" : "");
    case pb::Query::manifest:
      return parse<pb::Answer>("app: {permissions: android.permission.READ_SMS}");
    default:
      return parse<pb::Answer>(query.start() == 0 ? "next: 1" : "files: {name: assets/a}");
  }
}

class Claim : public testing::Test {
 protected:
  Problems verify(const std::string& claim) {
    *thread_.mutable_lead() = parse<pb::Lead>(kFacts);
    *thread_.mutable_claim() = parse<pb::Finding>(claim);
    for (const char* id : {"T1636.004", "T1646", "T1412"}) thread_.add_retrieved(id);
    return must(verify_claim(thread_, techniques_, ask));
  }

  std::string grade(const std::string& evidence) {
    EXPECT_THAT(verify("evidence: {grade: flows, " + evidence + "}"), IsEmpty());
    return pb::Evidence::Grade_Name(thread_.claim().evidence(0).grade());
  }

  knowledge::Techniques techniques_ = must(knowledge::Techniques::load());
  pb::Thread thread_;
};

TEST_F(Claim, IsGradedByTheFactsAndNeverByTheModel) {
  EXPECT_EQ(grade("method: LA;->post, offset: 4, code: out.write"), "flows");
  EXPECT_EQ(grade("method: LA;->post, offset: 9, code: return"), "reachable");
  EXPECT_EQ(grade("method: LA;->read, offset: 2, code: getBody"), "reachable");
  EXPECT_EQ(grade("method: LA;->helper, offset: 4, code: getBody"), "reachable");
  EXPECT_EQ(grade("method: LA;->dead, offset: 4, code: getBody"), "present");
  EXPECT_EQ(grade("manifest: READ_SMS"), "declared");
  EXPECT_EQ(grade("file: assets/a"), "present");
}

TEST_F(Claim, KeepsOnlyWhatTheSampleSays) {
  EXPECT_THAT(verify(R"(
      evidence: {method: LA;->read, offset: 4, code: 'write( sms', api: lie, steps: {code: lie}}
      techniques: [{id: T1636.004, name: lie}, {id: T1636.004}]
      category: lie)"),
              IsEmpty());
  EXPECT_THAT(thread_.claim().DebugString(), testing::Not(HasSubstr("lie")));
  EXPECT_EQ(thread_.claim().evidence(0).method(), "LA;->read()V");
  EXPECT_EQ(thread_.claim().evidence(0).code(), "out.write(sms.getBody())");
  EXPECT_EQ(thread_.claim().techniques_size(), 1);
}

TEST_F(Claim, IsToldExactlyWhatIsWrong) {
  const std::string read = "evidence: {method: LA;->read, offset: 4, code: getBody}\n";
  for (const auto& [claim, problem] : std::vector<std::pair<std::string, std::string>>{
           {"title: T", "cites no evidence"},
           {"evidence: {method: LB;->x}", "defines no method LB;->x"},
           {"evidence: {method: LA;->x, offset: 5, code: return}",
            "no line at offset 5. That text is at offset 9."},
           {"evidence: {method: LA;->x, offset: 9, code: wipeData}", "is `return`, not `wipeData`"},
           {"evidence: {method: LA;->x, offset: 4, code: t}", "not `t`"},
           {"evidence: {method: LA;->x, offset: 4}", "not ``"},
           {"evidence: {manifest: READ_SMS_LOG}", "The manifest has no"},
           {"evidence: {file: assets/b}", "no file named assets/b"},
           {"evidence: {manifest: READ_SMS}\nseverity: malicious", "needs a citation of code"},
           {"evidence: {manifest: READ_SMS}\ntechniques: {id: T1636.004}",
            "needs evidence of grade 'reachable', but the best citation is 'declared'"},
           {read + "techniques: {id: T1646}", "needs evidence of grade 'flows'"},
           {read + "techniques: {id: T1412}", "T1412 is not a live Android technique"},
           {read + "techniques: {id: T1636}", "T1636 was not among the techniques retrieved"},
       }) {
    EXPECT_THAT(verify(claim), ElementsAre(HasSubstr(problem))) << claim;
    EXPECT_EQ(thread_.claim().DebugString(), parse<pb::Finding>(claim).DebugString());
  }
}

TEST_F(Claim, IsNotJudgedWhenNoExtractorAnswers) {
  thread_.mutable_claim()->add_evidence()->set_method("LA;->read");
  EXPECT_FALSE(verify_claim(thread_, techniques_,
                            [](const pb::Query&) -> Result<pb::Answer> { return fail("gone"); }));
}

TEST_F(Claim, ShowsTheSourceOfAFlowByCitingItsSink) {
  EXPECT_THAT(verify(R"(
      evidence: {method: LA;->post, offset: 4, code: out.write}
      techniques: [{id: T1636.004}, {id: T1646}])"),
              IsEmpty());
}

// The wrong attributions in Table III of the Malaika paper, each with the evidence that was given
// for it, and then with evidence that does show the technique.
TEST(WrongAttribution, IsRefused) {
  const auto techniques = must(knowledge::Techniques::load());
  const auto verify = [&](const std::string& technique, const std::string& capability) {
    pb::Thread thread;
    thread.add_retrieved(technique);
    *thread.mutable_lead() = parse<pb::Lead>(R"(
        methods:
          method: LA;->run()V
          routes: {entry: {kind: service, method: LA;->run()V}}
          calls: {at: {method: LA;->run()V, offset: 2}, capability: )" +
                                             capability + "}");
    *thread.mutable_claim() = parse<pb::Finding>(
        capability == "permission" ? "evidence: {manifest: READ_SMS}"
                                   : "evidence: {method: LA;->run, offset: 4, code: out.write}");
    thread.mutable_claim()->add_techniques()->set_id(technique);
    return must(verify_claim(thread, techniques, ask));
  };
  EXPECT_THAT(verify("T1437.002", "network.socket"), ElementsAre(HasSubstr("not a live")));
  for (const auto& [technique, given, needed] : std::vector<std::array<std::string, 3>>{
           {"T1521.001", "network.send", "crypto.cipher"},  // Base64 and XOR on the way out.
           {"T1541", "task.schedule", "task.foreground"},   // A watchdog restarts a service.
           {"T1626.001", "sms.read", "admin.request"},      // Dangerous permissions are used.
           {"T1644", "file.write", "sms.send"},             // Files are staged in a hidden folder.
           {"T1417.002", "access.request",
            "password.field"},                            // The overlay permission is asked for.
           {"T1623", "network.receive", "command.exec"},  // A socket selects actions in the app.
       }) {
    EXPECT_THAT(verify(technique, "permission"), ElementsAre(HasSubstr("is 'declared'")));
    EXPECT_THAT(verify(technique, given), ElementsAre(HasSubstr(needed))) << technique;
    EXPECT_THAT(verify(technique, needed), IsEmpty()) << technique;
  }
}

TEST(RuleFinding, MustBeInTheBundleAtItsGrade) {
  const auto techniques = must(knowledge::Techniques::load());
  const auto bundle = parse<pb::Bundle>(kFacts);
  const pb::Ranking ranking = must(must(Ranker::load()).rank(bundle));
  const pb::Finding& reads = ranking.findings(0);
  ASSERT_EQ(reads.proposed_by(), "rule:capability/sms-reading");
  EXPECT_EQ(reads.reviews(0).decision(), pb::Review::accept);
  EXPECT_EQ(reads.techniques(0).attack_version(), techniques.attack_version());

  const auto after = [&](const std::string& change) {
    pb::Finding finding = reads;
    finding.mutable_evidence(0)->MergeFrom(parse<pb::Evidence>(change));
    return verify_rule_finding(bundle, techniques, finding);
  };
  EXPECT_THAT(after(""), IsEmpty());
  EXPECT_THAT(after("grade: flows"), ElementsAre(HasSubstr("is 'reachable', not 'flows'")));
  for (const char* change : {"offset: 3", "code: other", "origin: a.dex", "capability: sms.send"}) {
    EXPECT_THAT(after(change), testing::Contains(HasSubstr("no such fact"))) << change;
  }
}

}  // namespace
}  // namespace tripod::verdict
