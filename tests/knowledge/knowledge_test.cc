#include <gmock/gmock.h>

#include "base/file.h"
#include "knowledge/benchmark.h"
#include "knowledge/stix.h"
#include "knowledge/terms.h"
#include "support/fixtures.h"

namespace tripod::knowledge {
namespace {

using test::must;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Result<Techniques> load_with(const std::string& yaml) {
  const test::TempDir folder;
  must(write_file(folder.path() / "techniques.yaml", yaml));
  return Techniques::load(folder.path());
}

TEST(Techniques, FindsOnlyLiveIds) {
  const Techniques techniques = must(Techniques::load());
  const pb::Technique cited = techniques.cite(*techniques.find("T1636.004"));
  EXPECT_EQ(cited.name(), "SMS Messages");
  EXPECT_THAT(cited.tactics(), ElementsAre("collection"));
  EXPECT_EQ(cited.attack_version(), "18.0");
  for (const char* id : {"T1437.002", "T1412", "T1636.", "T9999", ""}) {
    EXPECT_EQ(techniques.find(id), nullptr) << id;
  }
}

TEST(Techniques, APermissionAloneShowsNone) {
  const Techniques techniques = must(Techniques::load());
  for (const auto& entry : techniques.entries()) {
    EXPECT_GT(entry.minimum(), pb::Evidence::declared) << entry.id();
  }
}

TEST(Techniques, OverridesReplaceAndAdd) {
  const Techniques techniques = must(load_with(R"(
techniques:
  - {id: T1430, name: Whereabouts, summary: Ours., minimum: flows}
  - {id: T1000, name: New, summary: Juggles., minimum: present})"));
  EXPECT_EQ(techniques.find("T1430")->minimum(), pb::Evidence::flows);
  EXPECT_NE(techniques.find("T1429"), nullptr);
  EXPECT_THAT(Retriever(techniques).search("juggling"), ElementsAre(techniques.find("T1000")));
}

TEST(Techniques, ABadOverrideIsNamed) {
  EXPECT_THAT(load_with("techniques:\n  - {id: T1430}").error().message,
              HasSubstr("'T1430' needs"));
  EXPECT_THAT(load_with("techniques:\n  - {idd: T1}").error().message,
              HasSubstr("techniques.yaml:2"));
}

TEST(Terms, FormsOfAWordMeet) {
  EXPECT_EQ(terms_of("encrypts the files"), terms_of("Encryption of a file"));
  EXPECT_EQ(terms_of("logging libraries"), terms_of("logs library"));
  EXPECT_THAT(terms_of("getDeviceId()"), ElementsAre("getdeviceid", "devic", "id"));
}

TEST(Retriever, TakesProseAndApiNames) {
  const Techniques techniques = must(Techniques::load());
  const Retriever retriever(techniques);
  EXPECT_EQ(retriever.search("removes its icon from the launcher")[0]->id(), "T1628.001");
  EXPECT_EQ(retriever.search("SmsManager;->sendTextMessage")[0]->id(), "T1582");
  EXPECT_EQ(retriever.search("device data").size(), 10);
  EXPECT_TRUE(retriever.search("").empty());
  EXPECT_TRUE(retriever.search("zzzz \xff").empty());
}

Result<std::vector<std::vector<float>>> embed_by_theme(const std::vector<std::string>& texts) {
  std::vector<std::vector<float>> vectors;
  vectors.reserve(texts.size());
  for (const std::string& text : texts) {
    const bool is_sound = text.starts_with("Audio Capture") || text == "zzzz";
    vectors.push_back({is_sound ? 9.0F : 0, 1});
  }
  return vectors;
}

TEST(Retriever, DenseVectorsFindWhatSharesNoTerm) {
  const Techniques techniques = must(Techniques::load());
  const Retriever retriever(techniques);
  const Embedder embedder{"themes", embed_by_theme};
  EXPECT_THAT(must(retriever.search("zzzz", embedder)), ElementsAre(techniques.find("T1429")));
  EXPECT_EQ(must(retriever.search("sendTextMessage", embedder))[0]->id(), "T1582");
  EXPECT_FALSE(retriever.search("zzzz", {"down", [](auto&) { return fail("down"); }}));
}

TEST(Benchmark, NoExampleIsFoundThroughItsOwnFamily) {
  pb::TechniqueCatalogue bundle;
  pb::TechniqueEntry& entry = *bundle.add_techniques();
  entry.set_id("T1429");
  for (const auto& [family, text] : {std::pair("a", "zzzz"), std::pair("a", "zzzz"),
                                     std::pair("b", "yyyy"), std::pair("c", "yyyy")}) {
    auto& example = *entry.add_examples();
    example.set_family(family);
    example.set_text(text);
  }
  const RetrievalScore score = must(score_retrieval(must(Techniques::with_bundle(bundle)), bundle));
  EXPECT_EQ(score.queries, 4);
  EXPECT_EQ(score.top_ten, 2);
}

class AttackBundle : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto data = test::test_data();
    if (!data) GTEST_SKIP() << "TRIPOD_TEST_DATA is not set";
    bundle_ = must(read_stix(must(read_file(*data / "data/mobile-attack-18.0.json")), ""));
  }

  const Techniques techniques_ = must(Techniques::load());
  pb::TechniqueCatalogue bundle_;
};

TEST_F(AttackBundle, TheCatalogueHasItsFactsAndNotItsSentences) {
  EXPECT_EQ(techniques_.entries().size(), bundle_.techniques_size());
  for (const pb::TechniqueEntry& theirs : bundle_.techniques()) {
    const pb::TechniqueEntry* entry = techniques_.find(theirs.id());
    ASSERT_NE(entry, nullptr) << theirs.id();
    EXPECT_EQ(entry->name(), theirs.name());
    EXPECT_THAT(entry->tactics(), ::testing::ElementsAreArray(theirs.tactics()));
    EXPECT_THAT(entry->replaces(), ::testing::ElementsAreArray(theirs.replaces()));

    constexpr std::size_t kCopiedRun = 40;
    for (std::size_t i = 0; i + kCopiedRun <= entry->summary().size(); ++i) {
      EXPECT_EQ(theirs.description().find(entry->summary().substr(i, kCopiedRun)),
                std::string::npos)
          << entry->id();
    }
  }
}

TEST_F(AttackBundle, ProcedureExamplesFindTheirTechnique) {
  const RetrievalScore built_in = must(score_retrieval(techniques_, bundle_));
  EXPECT_EQ(built_in.queries, 1304);
  EXPECT_GE(built_in.top_ten, built_in.queries * 0.9);
  const RetrievalScore imported =
      must(score_retrieval(must(Techniques::with_bundle(bundle_)), bundle_));
  EXPECT_GE(imported.top_ten, imported.queries * 0.975);
}

}  // namespace
}  // namespace tripod::knowledge
