// What the agents do to text on its way to and from a model.
#include <gmock/gmock.h>

#include <random>

#include "agents/alias.h"
#include "agents/describe.h"
#include "agents/excerpts.h"
#include "agents/prompts.h"
#include "agents/prose.h"
#include "base/file.h"
#include "support/fixtures.h"
#include "verdict/own_package.h"

namespace tripod::agents {
namespace {

using test::must;

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Alias, SwapsWholeNamesAndIsItsOwnInverse) {
  const Alias alias("com.x");
  EXPECT_EQ(
      alias.swap("Lcom/x/A;->f(ILcom/x/b/B;) com.x.ACT com.xy www.com.x Lcom/xy/A; Lown/app/C;"),
      "Lown/app/A;->f(ILown/app/b/B;) own.app.ACT com.xy www.com.x Lcom/xy/A; Lcom/x/C;");
  const std::vector<std::string> pieces = {"com", "x", "own",   "app",     ".",      "/",
                                           "L",   " ", "com.x", "Lcom/x/", "own.app"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int i = 0; i < 8; ++i) text += pieces[random() % pieces.size()];
    ASSERT_EQ(alias.swap(alias.swap(text)), text);
  }
}

TEST(Alias, IsForTheVendorsPackageAndNeverThePlatforms) {
  const auto package_of = [](std::initializer_list<const char*> components) {
    pb::App app;
    for (const char* name : components) app.add_components()->set_name(name);
    return verdict::own_package(app);
  };
  EXPECT_EQ(package_of({"com.v.app.ui.Main", "com.lib.Init", "com.v.app.Sync"}), "com.v.app");
  for (const char* name : {"a.Main", "Main", "android.telephony.Main", "x.own.Main", "a..Main"}) {
    EXPECT_EQ(package_of({name}), "") << name;
  }
}

TEST(Excerpts, ALongMethodIsShownAroundItsFocus) {
  pb::MethodCode code;
  code.set_method("m");
  for (int i = 0; i < 100; ++i) {
    code.add_lines()->set_offset(2 * i);
    code.mutable_lines(i)->set_text("x");
  }
  llm::Fence fence(1000);
  describe(code, {100}, 3, fence);
  EXPECT_EQ(fence.text(),
            "<sample>\nmethod m\n  ... 49 lines from offset 0\n  98: x\n  100: x\n  102: x\n"
            "  ... 48 lines from offset 104\n</sample>\n");
}

TEST(Prose, KeepsOnlySentencesThatNameWhatWasShown) {
  const std::string shown =
      "La/Job;->go()V 4: Up.put(getBody(), \"real.invalid\") READ_SMS 192.0.2.7";
  for (const char* kept :
       {"See La/Job;->go()V!", "It calls Up.put (e.g. twice) with getBody.",
        "It's \"suspicious\" that the user's text goes to `real.invalid`.",
        "It needs READ_SMS, for 2.5 text(s), like WhatsApp.", "It\u2019s sent to 192.0.2.7.",
        "It is T1636.004, by \u201cgetBody\u201d."}) {
    EXPECT_EQ(keep_shown(kept, shown), kept);
  }
  for (const char* dropped :
       {"See La/Job;->gone.", "See La/Ghost;->go.", "It calls haunt().", "It uses getBod.",
        "It posts to ghost.invalid.", "It says 'pay us now'.", "It needs SEND_SMS.",
        "It posts to 192.0.2.9.", "It texts +15550100.", "It says \u201cpay us now\u201d."}) {
    EXPECT_EQ(keep_shown(dropped, shown), "");
  }
  EXPECT_EQ(keep_shown("It is bad. It is bad. It is bad. Truly.", shown), "It is bad. Truly.");
}

TEST(Prose, DropsWhatOnlyRepeatsThePrompt) {
  EXPECT_EQ(without_echoes("Looks like a WALLPAPER app! It does. It reads texts at boot. ...",
                           R"(Say what it does. {"summary":"Looks like a wallpaper app."})"),
            "It does. It reads texts at boot.");
}

// So that a copy is dropped even if it is reworded.
TEST(Prompts, EachSentenceOfAnExampleNamesMadeUpCode) {
  const Prompts prompts = must(Prompts::load());
  const std::string all =
      prompts.manifest + prompts.explorer + prompts.reviewer + prompts.summarizer;
  int examples = 0;
  for (const std::string key : {"notes", "title", "summary", "reason"}) {
    const std::string mark = '"' + key + R"(":")";
    for (std::size_t at = 0; (at = all.find(mark, at)) != std::string::npos; ++examples) {
      at += mark.size();
      EXPECT_EQ(without_echoes(keep_shown(all.substr(at, all.find('"', at) - at), ""), ""), "");
    }
  }
  EXPECT_GT(examples, 4);
}

TEST(Prompts, AFileReplacesItsPartAndAMisnamedOneIsAnError) {
  const test::TempDir folder;
  const auto prompts = folder.path() / "prompts";
  EXPECT_TRUE(Prompts::load(folder.path()));
  std::filesystem::create_directory(prompts);
  must(write_file(prompts / "reviewer.md", "Be kind."));
  EXPECT_THAT(must(Prompts::load(folder.path())).reviewer,
              AllOf(HasSubstr("<sample>"), ::testing::EndsWith("Be kind.")));
  must(write_file(prompts / "reveiwer.md", ""));
  EXPECT_THAT(Prompts::load(folder.path()).error().message, HasSubstr("reveiwer.md"));
}

}  // namespace
}  // namespace tripod::agents
