#include <gmock/gmock.h>

#include "base/file.h"
#include "rules/leads.h"
#include "rules/rule_set.h"
#include "support/message.h"

namespace tripod::rules {
namespace {

using test::must;
using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kBundle = R"(
app:
  package: app.test
  permissions: android.permission.READ_SMS
  components:
    - kind: activity
      name: a.Main
      filters: {actions: android.intent.action.MAIN, categories: android.intent.category.LAUNCHER}
    - {kind: receiver, name: a.Boot, filters: {actions: BOOT}, meta_data: {xml: <wipe-data/>}}
signers: {sha256: ab, subject: CN=Test, test_key: testkey}
files: {name: assets/x.png, type: dex}
indicators: {type: domain, value: c2.invalid}
anomalies: {id: zip/quirk, file: classes.dex}
gaps: {kind: native-code, where: lib/x.so}
methods:
  - method: La/Boot;->run()V
    routes: &boot {entry: {kind: receiver, component: a.Boot, actions: BOOT, exported: true}}
    calls: {capability: sms.read, at: {method: La/Boot;->run()V, offset: 1}}
    strings:
      - {capability: apps.finance, value: x.bank, at: {method: La/Boot;->run()V, offset: 2}}
      - {capability: apps.finance, value: x.bank, at: {method: La/Boot;->run()V, offset: 3}}
  - method: La/Boot$1;->go()V
    routes: *boot
    calls: {capability: network.send, at: {method: La/Boot$1;->go()V, offset: 4}}
  - method: La/Dead;->wipe()V
    calls: {capability: admin.wipe, at: {method: La/Dead;->wipe()V, offset: 5}}
  - method: La/Main;->tap()V
    routes: {entry: {kind: activity, component: a.Main}, user_action: true}
    calls:
      capability: sms.send
      at: {method: La/Main;->tap()V, offset: 6}
      arguments: [{position: 0, value: '1234'}, {position: 1, value: La/Main;}]
  - method: Llib/Sdk;->read()V
    library: true
    routes: *boot
    calls: {capability: sms.read, at: {method: Llib/Sdk;->read()V, offset: 7}}
flows:
  - from: sms.read
    to: network.send
    source: {method: La/Boot;->run()V, offset: 1}
    sink: {method: La/Boot$1;->go()V, offset: 4}
    routes: *boot
  - from: network.receive
    to: sms.send
    implicit: true
    source: {method: La/Boot$1;->go()V, offset: 8}
    sink: {method: La/Main;->tap()V, offset: 6, code: send(new File(x))}
    routes: {entry: {kind: receiver, component: a.Boot}, path: [{}, {}], user_action: true}
)";

Result<RuleSet> load(const test::Sources& files) {
  const test::TempDir dir;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((dir.path() / name).parent_path());
    must(write_file(dir.path() / name, text));
  }
  return RuleSet::load(dir.path(), TRIPOD_TRY(Catalogue::load(dir.path())),
                       [](std::string_view id) { return id.starts_with("T1"); });
}

std::string rule(const std::string& match) { return "title: T\nseverity: info\nmatch: " + match; }

std::optional<pb::Finding> finding(const RuleSet& rules, const std::string& id,
                                   std::string_view bundle = kBundle) {
  for (const pb::Finding& found : rules.match(parse<pb::Bundle>(bundle))) {
    if (found.proposed_by() == "rule:" + id) return found;
  }
  return std::nullopt;
}

// What `match` cites in kBundle: offsets of code, or else names.
std::string cited(const std::string& match) {
  const auto found = finding(must(load({{"rules/mine.yaml", rule(match)}})), "mine");
  if (!found) return "no match";
  std::string text;
  for (const pb::Evidence& e : found->evidence()) {
    if (!text.empty()) text += ", ";
    text += e.method().empty() ? e.manifest() + e.file() : std::to_string(e.offset());
  }
  return text;
}

void expect_cited(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [match, expected] : cases) EXPECT_EQ(cited(match), expected) << match;
}

TEST(Engine, TestsTheManifestAndThePackage) {
  expect_cited({
      {"{permission: [CAMERA, READ_SMS]}", "uses-permission android.permission.READ_SMS"},
      {"{permission: [CAMERA, READ_SMS], at_least: 2}", "no match"},
      {"{component: {launcher: true}}", "activity a.Main"},
      {"{component: {action: BOOT, meta_data: wipe-data}}", "receiver a.Boot"},
      {"{component: {action: BOOT, kind: service}}", "no match"},
      {"{app: {package: '^app\\.', embedded: false}}", "package app.test"},
      {"{anomaly: {tampering: false}}", "classes.dex"},
      {"{anomaly: {tampering: true}}", "no match"},
      {"{gap: {kind: native-code}}", "lib/x.so"},
      {"{gap: {main_logic: true}}", "no match"},
      {"{signer: {test_key: true, subject: Test}}", "(the package)"},
      {"{signer: {verified: true}}", "no match"},
      {"{file: {type: dex, name: 'png$'}}", "assets/x.png"},
      {"{indicator: {value: ^c3}}", "no match"},
  });
}

TEST(Engine, TestsCodeAndTheRoutesToIt) {
  expect_cited({
      {"{uses: {capability: sms.read}}", "1, 7"},
      {"{uses: {capability: sms.read}, where: {library: true}}", "7"},
      {"{uses: {capability: admin.wipe}}", "no match"},
      {"{uses: {capability: admin.wipe}, where: {grade: present}}", "5"},
      {"{uses: {capability: sms.send}, where: {user_action: false}}", "no match"},
      {"{uses: {capability: [sms.read, sms.send]}, where: {launcher: true}}", "6"},
      {"{uses: {capability: network.send}, where: {action: BOOT, exported: true}}", "4"},
      {"{uses: {capability: sms.send, arguments: {position: 0, equals: 1234}}}", "6"},
      {"{uses: {capability: sms.send, arguments: {position: 0, differs: 1234}}}", "no match"},
      {"{uses: {capability: sms.send, arguments: {position: 1, launcher: true}}}", "6"},
      {"{uses: {capability: sms.send, arguments: {position: 2}}}", "no match"},
      {"{uses: {capability: apps.finance, value: bank}}", "2"},
      {"{uses: {capability: apps.finance}, at_least: 2}", "no match"},
      {"{flow: {from: sms.read}, where: {user_action: false}}", "4"},
      {"{flow: {to: sms.send}}", "no match"},
      {"{flow: {from: private, to: outside}}", "4"},
      {"{flow: {to: sms.send, or_implicit: true}}", "6"},
      {"{flow: {to: sms.send, or_implicit: true, avoiding: File}}", "no match"},
      {"{flow: {to: outside, or_implicit: true}, where: {within: 1}}", "4"},
      {"{flow: {to: outside, or_implicit: true}, where: {within: 2}}", "4, 6"},
      {"{flow: {to: sms.send, or_implicit: true}, where: {user_action: false}}", "no match"},
  });
}

TEST(Engine, CombinesConditions) {
  const std::string read = "{uses: {capability: sms.read}, where: {library: false}}";
  const std::string post = "{uses: {capability: network.send}}";
  const std::string send = "{uses: {capability: sms.send}}";
  const std::string wipe = "{uses: {capability: admin.wipe}}";
  expect_cited({
      {"{all: [" + read + "," + send + "]}", "1, 6"},
      {"{all: [" + read + "," + send + "], same: entry}", "no match"},
      {"{all: [" + read + "," + post + "], same: entry}", "1, 4"},
      {"{all: [" + read + "," + post + "], same: class}", "1, 4"},
      {"{all: [" + read + "," + post + "], same: method}", "no match"},
      {"{all: [" + read + ", {not: " + post + "}]}", "no match"},
      {"{all: [" + read + ", {not: " + post + "}], same: method}", "1"},
      {"{any: [" + wipe + "," + send + "]}", "6"},
      {"{any: [" + wipe + "," + send + "], at_least: 2}", "no match"},
      {"{rule: [remote/wipe, sms/theft]}", "4"},
  });
}

TEST(Engine, PassesOverLibraryCodeThatLacksItsPermission) {
  const RuleSet rules = must(load({}));
  const std::string flow = R"(
flows: {from: sms.read, to: network.send, library: true, routes: {entry: {kind: receiver}}}
)";
  const std::string app = "app: {package: a, permissions: [android.permission.INTERNET";
  EXPECT_FALSE(finding(rules, "sms/theft", flow + app + "]}"));
  EXPECT_TRUE(finding(rules, "sms/theft", flow + app + ", android.permission.RECEIVE_SMS]}"));
  EXPECT_TRUE(finding(rules, "sms/theft", flow));
}

TEST(Engine, AChildsFindingSaysWhereItCameFrom) {
  const auto found = finding(must(load({})), "format/tampering",
                             "children: {origin: assets/a.apk, anomalies: {tampering: true}}");
  ASSERT_TRUE(found);
  EXPECT_EQ(found->evidence(0).origin(), "assets/a.apk");
}

TEST(Overrides, ReplaceDisableAndAdd) {
  const RuleSet rules = must(load({
      {"rules/sms/theft.yaml", rule("{permission: READ_SMS}")},
      {"rules/off.yml", "id: capability/sms-sending\ndisabled: true"},
      {"rules/.draft.yaml", "nonsense"},
      {"rules/new.yaml", rule("{uses: {capability: my.api}}")},
      {"android/catalogue/mine.yaml", "capabilities: {id: my.api, summary: calls mine}"},
  }));
  EXPECT_EQ(finding(rules, "sms/theft")->title(), "T");
  EXPECT_FALSE(finding(rules, "capability/sms-sending"));
  EXPECT_TRUE(finding(must(load({})), "capability/sms-sending"));
  EXPECT_TRUE(rules.rules().contains("new"));
}

TEST(Lint, NamesTheFileAndTheFault) {
  const std::string fine = rule("{permission: X}");
  for (const auto& [text, fault] : std::vector<std::pair<std::string, std::string>>{
           {rule("{uses: {capability: sms.reed}}"), "'sms.reed' (did you mean 'sms.read'?)"},
           {rule("{flow: {to: net}}"), "unknown capability 'net'"},
           {rule("{flow: {from: contacts.read, to: admin.wipe}}"),
            "from 'contacts.read' is never followed to 'admin.wipe'; test that with 'uses', or end "
            "at one of archive.write, "},
           {rule("{flow: {from: [sms.read, log.write], to: outside}}"),
            "from 'log.write' is never followed;"},
           {rule("{flow: {from: private, to: [outside, apps.list]}}"),
            "never followed to 'apps.list'"},
           {rule("{flow: {from: remote, to: admin.wipe}}"), "add 'or_implicit: true'"},
           {rule("{flow: {from: sms.read}}") + "\nnative: true",
            "start from one of clipboard.read, native."},
           {fine + "\nattack: T9", "'T9' is not a live Android technique"},
           {fine + "\nbehaviour: Spying", "unknown behaviour 'Spying'"},
           {fine + "\ncategory: worm", "unknown category 'worm'"},
           {fine + "\nsevrity: info", ":4: unknown key 'sevrity'"},
           {"title: T\nmatch: {permission: X}", "needs a 'severity'"},
           {"disabled: true", "no built-in rule 'bad'"},
           {rule("{all: [{}]}"), "a condition is empty"},
           {rule("{permission: X, rule: sms/theft}"), "are in one condition"},
           {rule("{not: {permission: X}}"), "no evidence"},
           {rule("{all: {permission: X}, same: method}"), "not about code"},
           {rule("{permission: X, at_least: 2}"), "lists only 1"},
           {rule("{file: {name: '('}}"), "not valid RE2"},
           {rule("{rule: nowhere}"), "unknown rule 'nowhere'"},
           {rule("{rule: bad}"), "depends on itself"},
       }) {
    const auto loaded = load({{"rules/bad.yaml", text}});
    ASSERT_FALSE(loaded) << text;
    EXPECT_THAT(loaded.error().message, testing::AllOf(HasSubstr("bad.yaml"), HasSubstr(fault)));
  }
}

TEST(Lint, PassesEveryBuiltInRuleAsAUsersFile) {
  std::vector<Error> mistakes;
  must(
      RuleSet::read("configs/rules", must(Catalogue::load()), [](auto) { return true; }, mistakes));
  for (const Error& mistake : mistakes) ADD_FAILURE() << mistake.message;
}

TEST(Leads, RankFlowsFirstAndKeepLibraryCodeButNotDeadCode) {
  const auto leads = rank_leads(parse<pb::Bundle>(kBundle), must(Catalogue::load()));
  std::vector<std::string> methods;
  for (const pb::Lead& lead : leads) {
    for (const auto& method : lead.methods()) methods.push_back(method.method());
  }
  EXPECT_THAT(methods, ElementsAre("La/Boot;->run()V", "La/Main;->tap()V", "La/Boot$1;->go()V",
                                   "Llib/Sdk;->read()V"));
  ASSERT_EQ(leads.size(), 3);
  EXPECT_EQ(leads[0].behaviour(), "SMS/CALL");
  EXPECT_EQ(leads[0].flows(0).from(), "sms.read");
  EXPECT_EQ(leads[2].title(), "Library code that reads SMS");
}

TEST(Leads, AreBoundedAndPaddingDoesNotDisplaceTheBest) {
  auto bundle = parse<pb::Bundle>(kBundle);
  const auto padding =
      parse<pb::MethodFacts>("{routes: {entry: {kind: service}}, calls: {capability: device.id}}");
  for (int i = 0; i < 1000; ++i) *bundle.add_methods() = padding;
  const auto leads = rank_leads(bundle, must(Catalogue::load()));
  ASSERT_EQ(leads.size(), kMaxLeads);
  EXPECT_EQ(leads[0].methods(0).method(), "La/Boot;->run()V");
  EXPECT_EQ(leads.back().methods_size(), kMaxMethodsInLead);
}

TEST(Capabilities, AreThoseOfTheAppsOwnReachableCode) {
  const Catalogue catalogue = must(Catalogue::load());
  EXPECT_THAT(own_capabilities(parse<pb::Bundle>(kBundle), catalogue),
              ElementsAre("reads SMS", "sends SMS", "names a bank's or wallet's app",
                          "sends data over the network"));
  EXPECT_THAT(own_capabilities({}, catalogue), IsEmpty());
}

}  // namespace
}  // namespace tripod::rules
