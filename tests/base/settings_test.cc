#include "base/settings.h"

#include <gmock/gmock.h>

#include "base/file.h"
#include "support/fixtures.h"

namespace tripod {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Settings : public testing::Test {
 protected:
  Result<pb::Settings> load(const std::string& yaml, Environment environment = {},
                            const SettingsFlags& flags = {}) {
    std::filesystem::create_directories(home() / ".config/tripod");
    must(write_file(home() / ".config/tripod/tripod.yaml", yaml));
    environment.emplace("HOME", home());
    return load_settings(flags, environment);
  }

  std::string error(const std::string& yaml, const Environment& environment = {},
                    const SettingsFlags& flags = {}) {
    const Result<pb::Settings> loaded = load(yaml, environment, flags);
    return loaded ? "no error" : loaded.error().message;
  }

  const std::filesystem::path& home() const { return home_.path(); }

 private:
  test::TempDir home_;
};

TEST_F(Settings, DefaultsUseNoNetwork) {
  const pb::Settings settings = must(load(""));
  EXPECT_EQ(settings.model().url(), "");
  EXPECT_EQ(settings.data_dir(), home() / ".local/share/tripod");
  EXPECT_THAT(settings.feeds().passwords(), ElementsAre("infected"));
  EXPECT_EQ(must(load("", {{"XDG_DATA_HOME", "/data"}})).data_dir(), "/data/tripod");
}

TEST_F(Settings, AVariableInAPathIsRefusedAndNotTakenForAName) {
  EXPECT_THAT(error("data_dir: $HOME/tripod"), testing::HasSubstr("not expanded"));
}

TEST_F(Settings, FlagsBeatVariablesWhichBeatTheFile) {
  const pb::Settings settings = must(load(
      "data_dir: /file\nmodel: {url: 'http://a.invalid/v1/', name: file, threads: 2, max_leads: 3}",
      {{"TRIPOD_DATA_DIR", "/variable"},
       {"TRIPOD_MODEL", "variable"},
       {"TRIPOD_MODEL_THREADS", "7"},
       {"TRIPOD_MODEL_MAX_LEADS", ""},
       {"TRIPOD_FEEDS_PASSWORDS", "a,b"}},
      {.data_dir = "/flag"}));
  EXPECT_EQ(settings.data_dir(), "/flag");
  EXPECT_EQ(settings.model().url(), "http://a.invalid/v1");
  EXPECT_EQ(settings.model().name(), "variable");
  EXPECT_EQ(settings.model().threads(), 7);
  EXPECT_EQ(settings.model().max_leads(), 3);
  EXPECT_THAT(settings.feeds().passwords(), ElementsAre("a", "b"));
}

TEST_F(Settings, PathsInAFileAreRelativeToIt) {
  const pb::Settings settings = must(load("data_dir: data\nspool: ~/drop"));
  EXPECT_EQ(settings.data_dir(), home() / ".config/tripod/data");
  EXPECT_EQ(settings.spool(), home() / "drop");
}

TEST_F(Settings, AKeyStaysWithTheBackendThatItWasSetFor) {
  const std::string file = "model: {url: 'http://a.invalid/v1', key: secret}";
  const auto key = [&](const std::string& yaml, const Environment& environment, const char* url) {
    return must(load(yaml, environment, {.model_url = url})).model().key();
  };
  const Environment keyed = {{"TRIPOD_MODEL_KEY", "other"}};
  EXPECT_EQ(key(file, {}, "http://a.invalid/v1/"), "secret");
  EXPECT_EQ(key(file, {}, "http://b.invalid/v1"), "");
  EXPECT_EQ(key(file, keyed, "http://b.invalid/v1"), "");
  EXPECT_EQ(key(file, {}, ""), "");
  EXPECT_EQ(key("", keyed, "http://b.invalid/v1"), "other");
  EXPECT_EQ(must(load(file, {{"TRIPOD_MODEL_URL", "http://b.invalid/v1"}})).model().key(), "");
}

TEST_F(Settings, ErrorsNameTheCauseAndNeverASecret) {
  EXPECT_THAT(error("model:\n  thread: 2"), HasSubstr("tripod.yaml:2: unknown key 'thread'"));
  EXPECT_THAT(error("", {{"TRIPOD_MODEL_THREADS", "x"}}),
              HasSubstr("TRIPOD_MODEL_THREADS: expected"));
  EXPECT_THAT(error("model: {threads: 0}"), HasSubstr("model.threads is 0"));
  EXPECT_THAT(error("overrides: /absent"), HasSubstr("/absent is not a directory"));
  EXPECT_THAT(error("", {}, {.config = "/absent.yaml"}), HasSubstr("/absent.yaml: No such file"));
  EXPECT_THAT(error("", {}, {.model = "m"}), HasSubstr("give --model-url"));
  EXPECT_THAT(error("", {}, {.model_url = "a.invalid:80"}), HasSubstr("should be a base such as"));
  EXPECT_THAT(error("", {}, {.model_url = "http://me:hunter2@a.invalid/v1"}),
              AllOf(HasSubstr("password"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(error("model: {url: 'http://a.invalid', key: \"hunter2\\nX: y\"}"),
              AllOf(HasSubstr("line break"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace tripod
