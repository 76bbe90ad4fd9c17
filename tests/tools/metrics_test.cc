#include "tools/metrics.h"

#include <gmock/gmock.h>

#include <map>

namespace tripod::tools {
namespace {

using pb::Verdict;

std::map<std::string, pb::Figure> figures(std::vector<Case> cases, const Bootstrap& bootstrap = {},
                                          std::size_t cluster_size = 1) {
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i].cluster = i / cluster_size;
  std::map<std::string, pb::Figure> by_name;
  for (const pb::Figure& figure : measure(cases, bootstrap)) by_name[figure.name()] = figure;
  return by_name;
}

Case judged(bool malware, Verdict::Label label) { return {{.malware = malware}, 0, {{label}}}; }

Case typed(const char* truth, Verdict::Label label, const char* said = "") {
  return {{.malware = true, .category = truth}, 0, {{label, said}}};
}

Prediction naming(Names techniques) {
  return {.label = Verdict::malicious, .techniques = std::move(techniques)};
}

TEST(Metrics, NoReportIsWrongOnBothSides) {
  const auto got = figures({judged(true, Verdict::malicious), judged(true, Verdict::suspicious),
                            judged(true, Verdict::unknown), judged(true, Verdict::no_label),
                            judged(false, Verdict::benign), judged(false, Verdict::unknown),
                            judged(false, Verdict::no_label)});
  EXPECT_DOUBLE_EQ(got.at("tpmr").value(), 2.0 / 4);
  EXPECT_DOUBLE_EQ(got.at("fpcr").value(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(got.at("accuracy").value(), 3.0 / 7);
  EXPECT_EQ(got.at("fpcr").samples(), 3);
  EXPECT_THAT(got, ::testing::SizeIs(4)) << "only the tokens are left to give";
}

TEST(Metrics, BehaviourF1IsAveragedOverSamples) {
  const Label truth{.malware = true, .behaviours = {"Ads", "Miner", "Ransom"}};
  const auto got = figures({{truth, 0, {{Verdict::malicious, "", {"Ads", "SMS/CALL"}}}},
                            {truth, 0, {{Verdict::malicious, "", truth.behaviours}}},
                            {truth, 0, {{}}},
                            judged(true, Verdict::malicious)});
  EXPECT_DOUBLE_EQ(got.at("behaviour_f1").value(), (0.4 + 1 + 0) / 3);
}

TEST(Metrics, CategoryF1IsAveragedOverClasses) {
  // banker: precision 1, recall 1/3. spyware: 1/2 and 1. adware and trojan: 0.
  const auto got =
      figures({typed("banker", Verdict::malicious, "banker"),
               typed("banker", Verdict::malicious, "spyware"), typed("banker", Verdict::no_label),
               typed("spyware", Verdict::suspicious, "spyware"),
               typed("adware", Verdict::suspicious, "trojan"), typed("rootkit", Verdict::benign)});
  EXPECT_DOUBLE_EQ(got.at("category_f1").value(), (0.5 + 2.0 / 3) / 4);
}

TEST(Metrics, TechniquesAcceptEitherChoiceAndWhatIsAllowed) {
  const Label truth{.malware = true,
                    .has_techniques = true,
                    .techniques = {{"A", "B"}, {"C"}},
                    .also_allowed = {"D"}};
  const auto got = figures({{truth, 0, {naming({"A", "B", "D", "X"})}},
                            {truth, 0, {{}}},
                            {{.has_techniques = true}, 0, {naming({"Y"})}},
                            {{.malware = true}, 0, {naming({"Z"})}}});
  EXPECT_DOUBLE_EQ(got.at("technique_precision").value(), 3.0 / 5);
  EXPECT_DOUBLE_EQ(got.at("technique_recall").value(), 1.0 / 4);
  EXPECT_DOUBLE_EQ(got.at("technique_macro_precision").value(), 0.75 / 2);
  EXPECT_DOUBLE_EQ(got.at("technique_macro_recall").value(), 0.5 / 2);
}

TEST(Metrics, JaccardDistanceIsOverPairsOfRuns) {
  const auto got = figures({{{}, 0, {naming({"A", "B"}), naming({"B", "C"}), naming({"A", "B"})}},
                            {{}, 0, {naming({"A"}), {}, {}}},
                            {{}, 0, {{}, {}, {}}}});
  EXPECT_DOUBLE_EQ(got.at("jaccard_distance").value(), (2.0 / 3 + 0 + 2.0 / 3 + 1 + 1 + 0) / 6);
}

TEST(Metrics, IntervalsResampleWholeClusters) {
  std::vector<Case> cases(50, judged(true, Verdict::malicious));
  cases.resize(100, judged(true, Verdict::benign));
  // The binomial's own interval is 0.40 to 0.60.
  const pb::Figure apart = figures(cases).at("tpmr");
  EXPECT_NEAR(apart.interval().low(), 0.4, 0.021);
  EXPECT_NEAR(apart.interval().high(), 0.6, 0.021);
  EXPECT_EQ(figures(cases).at("tpmr").SerializeAsString(), apart.SerializeAsString());
  const pb::Figure halves = figures(cases, {}, 50).at("tpmr");
  EXPECT_EQ(halves.interval().low(), 0);
  EXPECT_EQ(halves.interval().high(), 1);
  EXPECT_FALSE(figures(cases, {}, 100).at("tpmr").has_interval());
}

}  // namespace
}  // namespace tripod::tools
