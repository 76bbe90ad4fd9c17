// Every built-in rule, through the real extractor, on the apps in apps/ that its `tests` name.
// An app is one smali file, whose "#|" lines are the elements of its manifest's <application>,
// and whose "#>" lines are a layout.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "base/file.h"
#include "extract/session.h"
#include "rules/yaml_files.h"
#include "support/message.h"
#include "verdict/ranker.h"
#include "verdict/report.h"

namespace tripod::rules {
namespace {

namespace fs = std::filesystem;
using test::must;

std::string build(const std::string& name) {
  const fs::path apps = "tests/rules/apps";
  const std::string smali = must(read_file(apps / (name + ".smali")));
  std::string elements;
  std::string layout;
  std::istringstream lines(smali);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#|")) elements += line.substr(2) + "\n";
    if (line.starts_with("#>")) layout += line.substr(2) + "\n";
  }
  test::Sources sources{
      {"AndroidManifest.xml", test::manifest("<application>" + elements + "</application>")},
      {"classes.smali", must(read_file(apps / "common.smali"))}};
  if (smali.find(".class") != std::string::npos) sources["classes2.smali"] = smali;
  if (!layout.empty()) sources["res/layout/main.xml"] = layout;
  std::string apk = test::build_app(sources);
  if (name == "tampered") apk[apk.rfind("PK\1\2") + 8] |= 1;
  return apk;
}

pb::Report triage(const verdict::Ranker& ranker, const std::string& bytes) {
  pb::SummarizeTask task;
  *task.mutable_bundle() = extract::Session(Buffer::borrow(as_bytes(bytes))).extract().bundle();
  *task.mutable_ranking() = must(ranker.rank(task.bundle()));
  return verdict::assemble_report(task);
}

std::vector<std::string> rules_in(const pb::Report& report) {
  std::vector<std::string> ids;
  for (const auto& finding : report.findings()) ids.push_back(finding.proposed_by().substr(5));
  return ids;
}

TEST(BuiltInRules, MatchTheirAppsAndNotTheirNearMisses) {
  const auto ranker = must(verdict::Ranker::load());
  std::map<std::string, pb::Report> reports;
  const auto report_on = [&](const std::string& app) -> const pb::Report& {
    if (!reports.contains(app)) reports[app] = triage(ranker, build(app));
    return reports[app];
  };
  std::set<std::string> abusive;
  for (const auto& [id, rule] : ranker.rules().rules()) {
    EXPECT_FALSE(rule.tests().matches().empty() || rule.tests().near_misses().empty()) << id;
    for (const std::string& app : rule.tests().matches()) {
      EXPECT_THAT(rules_in(report_on(app)), testing::Contains(id)) << app;
      if (rule.severity() > pb::Finding::info) abusive.insert(app);
      for (const pb::Finding& finding : report_on(app).findings()) {
        if (finding.proposed_by() != "rule:" + id) continue;
        EXPECT_EQ(finding.techniques_size(), rule.attack_size()) << finding.reviews(0).reason();
      }
    }
    for (const std::string& app : rule.tests().near_misses()) {
      EXPECT_THAT(rules_in(report_on(app)), testing::Not(testing::Contains(id))) << app;
    }
  }
  for (const auto& [app, report] : reports) {
    if (abusive.contains(app)) continue;
    EXPECT_EQ(report.verdict().label(),
              app == "packed" ? pb::Verdict::unknown : pb::Verdict::benign)
        << app << ": " << report.verdict().reason();
  }
}

TEST(BuiltInRules, AreNamedByTheirPaths) {
  for (const fs::path& path : must(yaml_files("configs", "rules"))) {
    const auto rule = test::parse<pb::Rule>(must(read_file(path)));
    EXPECT_EQ("configs/rules/" + rule.id() + ".yaml", path.native());
    EXPECT_NE(rule.summary(), "") << path;
  }
}

TEST(Demo, IsMaliciousOnAFlowAndConcealment) {
  test::Sources sources;
  for (const auto& file : fs::directory_iterator("tests/fixtures/demo")) {
    sources[file.path().filename()] = must(read_file(file.path()));
  }
  const pb::Report report = triage(must(verdict::Ranker::load()), test::build_app(sources));
  EXPECT_EQ(report.verdict().label(), pb::Verdict::malicious);
  EXPECT_THAT(rules_in(report), testing::IsSupersetOf({"sms/theft", "stealth/icon-hiding"}));
}

// The report on each app in `folder` of the test data, with its row of expected.tsv.
void for_each_app(const std::string& folder, const auto& check) {
  const auto data = test::test_data();
  if (!data) GTEST_SKIP() << "set TRIPOD_TEST_DATA to run the rules on the " << folder;
  const auto ranker = must(verdict::Ranker::load());
  std::istringstream table(must(read_file(*data / folder / "expected.tsv")));
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::vector<std::string> row;
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
    const pb::Report report = triage(ranker, must(read_file(*data / folder / row[0])));
    SCOPED_TRACE(row[0] + ": " + report.verdict().reason());
    check(report, row);
  }
}

TEST(RealApps, NoneIsUnknownOrAboveItsWorstLabel) {
  for_each_app("corpus", [](const pb::Report& report, const std::vector<std::string>& row) {
    EXPECT_THAT(pb::Verdict::Label_Name(report.verdict().label()),
                testing::AnyOf("benign", row.back()));
  });
}

TEST(Probes, AlertExactlyWhenAbusive) {
  for_each_app("probes", [](const pb::Report& report, const std::vector<std::string>& row) {
    EXPECT_THAT(pb::Verdict::Label_Name(report.verdict().label()),
                testing::MatchesRegex(row[1] == "yes" ? "suspicious|malicious" : "benign"));
  });
}

}  // namespace
}  // namespace tripod::rules
