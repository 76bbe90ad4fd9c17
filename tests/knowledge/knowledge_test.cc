#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "knowledge/retriever.h"
#include "knowledge/terms.h"
#include "support/fixtures.h"

namespace tripod::knowledge {
namespace {

using nlohmann::json;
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

class AttackBundle : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto data = test::test_data();
    if (!data) GTEST_SKIP() << "TRIPOD_TEST_DATA is not set";
    objects_ = json::parse(must(read_file(*data / "data/mobile-attack-18.0.json")))["objects"];
    for (const json& object : objects_) {
      if (object["type"] == "attack-pattern" && is_live(object) &&
          std::ranges::count(object.value("x_mitre_platforms", std::vector<std::string>()),
                             "Android") > 0) {
        live_[object["id"]] = &object;
      }
    }
  }

  static bool is_live(const json& object) {
    return !object.value("revoked", false) && !object.value("x_mitre_deprecated", false);
  }
  static std::string id_of(const json& object) {
    return object["external_references"][0]["external_id"];
  }

  // Without its links, which hold the malware's name, and its citations.
  static std::string as_query(std::string text) {
    for (const auto& [open, close] : {std::pair("[", ")"), std::pair("(Citation:", ")")}) {
      for (std::size_t at = 0; (at = text.find(open)) != std::string::npos;) {
        text.erase(at, std::min(text.find(close, at), text.size()) - at + 1);
      }
    }
    return text;
  }

  const Techniques techniques_ = must(Techniques::load());
  json objects_;
  std::map<std::string, const json*> live_;  // By STIX id.
};

TEST_F(AttackBundle, TheCatalogueHasItsFactsAndNotItsSentences) {
  EXPECT_EQ(techniques_.entries().size(), live_.size());
  for (const auto& [stix_id, object] : live_) {
    const pb::TechniqueEntry* entry = techniques_.find(id_of(*object));
    ASSERT_NE(entry, nullptr) << id_of(*object);
    EXPECT_EQ(entry->name(), object->at("name").get<std::string>());
    std::vector<std::string> tactics;
    for (const json& phase : object->at("kill_chain_phases"))
      tactics.push_back(phase["phase_name"]);
    EXPECT_THAT(entry->tactics(), ::testing::ElementsAreArray(tactics));

    constexpr std::size_t kCopiedRun = 40;
    const std::string theirs = object->at("description");
    for (std::size_t i = 0; i + kCopiedRun <= entry->summary().size(); ++i) {
      EXPECT_EQ(theirs.find(entry->summary().substr(i, kCopiedRun)), std::string::npos)
          << entry->id();
    }
  }
}

TEST_F(AttackBundle, ProcedureExamplesFindTheirTechnique) {
  const Retriever retriever(techniques_);
  int examples = 0;
  int first = 0;
  int in_ten = 0;
  for (const json& object : objects_) {
    if (object.value("relationship_type", "") != "uses" || !is_live(object)) continue;
    if (!object["source_ref"].get<std::string>().starts_with("malware--")) continue;
    const auto target = live_.find(object["target_ref"]);
    if (target == live_.end()) continue;
    const pb::TechniqueEntry* wanted = techniques_.find(id_of(*target->second));
    const auto found = retriever.search(as_query(object.value("description", "")));
    ++examples;
    first += static_cast<int>(!found.empty() && found[0] == wanted);
    in_ten += static_cast<int>(std::ranges::count(found, wanted));
  }
  fmt::print("{} examples: {:.1f}% first, {:.1f}% in the top ten\n", examples,
             100.0 * first / examples, 100.0 * in_ten / examples);
  EXPECT_EQ(examples, 1304);
  EXPECT_GE(in_ten * 100, examples * 90);
}

}  // namespace
}  // namespace tripod::knowledge
