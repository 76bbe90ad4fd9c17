#include "flow/decoded_strings.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <sstream>

#include "support/program.h"

namespace tripod::flow {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

std::string decoders() {
  std::ostringstream text;
  text << std::ifstream("tests/fixtures/decoders/classes.smali").rdbuf();
  return text.str();
}

class App {
 public:
  explicit App(std::vector<std::string> dex_files)
      : loaded_(std::move(dex_files)),
        hierarchy_(loaded_.program(), loaded_.notes()),
        strings_(DecodedStrings::find(hierarchy_, loaded_.notes())) {}

  test::LoadedProgram& loaded() { return loaded_; }
  const DecodedStrings& strings() const { return strings_; }

  std::vector<std::string> in(std::string_view part) const {
    const program::MethodId method = loaded_.method(part);
    std::vector<std::string> texts;
    for (const DecodedString& string : strings_.all()) {
      if (string.method == method) texts.push_back(string.text);
    }
    return texts;
  }

 private:
  test::LoadedProgram loaded_;
  program::Hierarchy hierarchy_;
  DecodedStrings strings_;
};

// `smali` beside the fixture's decoders. Lapp/Xor; turns "`}`f" into "exec".
App with_decoders(const std::string& smali) {
  return App({test::assemble(smali), test::assemble(decoders())});
}

TEST(DecodedStrings, RevealsWhatCommonShapesHide) {
  App app({test::assemble(decoders())});
  const std::map<std::string, std::vector<std::string>> expected = {
      {"Calls;-><clinit>", {"kept in a field"}},
      {"Calls;->field", {"kept in a field"}},
      {"->member", {"from a member"}},
      {"->connect", {"https://gate.hidden.invalid/a"}},
      {"->inLineBase64", {"in line"}},
      {"->inLineLoop", {"looped"}},
      {"->reversed", {"backwards"}},
      {"->junk", {"cleaned"}},
      {"->nested", {"HxIWSwkYEgALGA==", "two layers"}},
      {"->fogged", {"fogged"}},
      {"->chunked", {"first chunked", "second chunked"}},
      {"->keyedByCaller", {"knows its caller"}},
      {"->stateful", {"left", "right"}},
      {"->lazy", {"singleton"}},
      {"->derived", {"derived"}},
      {"->digested", {"digested"}},
      {"->des(", {"factory"}},
      {"->seeded", {"ahwmar"}},
      {"->everywhere", {"forever", "never", "caught"}},
  };
  std::size_t total = 0;
  for (const auto& [method, texts] : expected) {
    EXPECT_EQ(app.in(method), texts) << method;
    total += texts.size();
  }
  EXPECT_EQ(app.strings().all().size(), total);
  EXPECT_THAT(app.loaded().notes().gaps(), IsEmpty());
}

TEST(DecodedStrings, CitesTheInstructionAndTheDecoder) {
  App app({test::assemble(decoders())});
  const program::MethodId fogged = app.loaded().method("->fogged");
  EXPECT_EQ(app.strings().at(fogged, 0), nullptr);
  ASSERT_NE(app.strings().at(fogged, 4), nullptr);
  EXPECT_EQ(app.strings().at(fogged, 4)->decoder, app.loaded().method("Lapp/Fog;->decrypt"));
  const program::MethodId in_line = app.loaded().method("->inLineBase64");
  ASSERT_NE(app.strings().at(in_line, 0), nullptr) << "the new-instance";
  EXPECT_EQ(app.strings().at(in_line, 0)->decoder, in_line);
}

TEST(DecodedStrings, SaysNothingOfWhatVaries) {
  const App app = with_decoders(R"smali(
    .class Lapp/Main;
    .super Ljava/lang/Object;
    .method static agreeing(Z)V
      .locals 1
      const-string v0, "`}`f"
      if-eqz p0, :call
      const-string v0, "`}`f"
      :call
      invoke-static {v0}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
    .end method
    .method static either(Z)V
      .locals 1
      const-string v0, "`}`f"
      if-eqz p0, :call
      const-string v0, "wpk"
      :call
      invoke-static {v0}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
    .end method
    .method static onlyTheFirstTurn(Z)V
      .locals 1
      const-string v0, "`}`f"
      :loop
      invoke-static {v0}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      move-result-object v0
      if-eqz p0, :loop
      return-void
    .end method
    .method static filledByThePlatform(Ljava/io/Reader;)V
      .locals 1
      const/16 v0, 65
      filled-new-array {v0}, [C
      move-result-object v0
      invoke-virtual {p0, v0}, Ljava/io/Reader;->read([C)I
      invoke-static {v0}, Ljava/lang/String;->valueOf([C)Ljava/lang/String;
      return-void
    .end method
    .method static changedOnALaterTurn(Z)V
      .locals 3
      const/16 v0, 65
      filled-new-array {v0}, [C
      move-result-object v0
      if-eqz p0, :end
      :loop
      invoke-static {v0}, Ljava/lang/String;->valueOf([C)Ljava/lang/String;
      if-eqz p0, :end
      const/4 v1, 0
      const/16 v2, 66
      aput-char v2, v0, v1
      if-nez p0, :loop
      :end
      return-void
    .end method
    .method static changedThroughAnAlias(Z[C)V
      .locals 3
      const/16 v0, 65
      filled-new-array {v0}, [C
      move-result-object v0
      if-eqz p0, :write
      move-object p1, v0
      :write
      if-eqz p0, :end
      const/4 v1, 0
      const/16 v2, 66
      aput-char v2, p1, v1
      invoke-static {v0}, Ljava/lang/String;->valueOf([C)Ljava/lang/String;
      :end
      return-void
    .end method
    .method static changedByAHandler()V
      .locals 1
      const-string v0, "`}`f"
      :try
      invoke-static {}, Ljava/lang/Thread;->yield()V
      :call
      .catchall {:try .. :call} :caught
      invoke-static {v0}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
      :caught
      const-string v0, "wpk"
      goto :call
    .end method)smali");
  EXPECT_THAT(app.in("agreeing"), ElementsAre("exec"));
  for (const char* method : {"either", "onlyTheFirstTurn", "filledByThePlatform",
                             "changedOnALaterTurn", "changedThroughAnAlias", "changedByAHandler"}) {
    EXPECT_THAT(app.in(method), IsEmpty()) << method;
  }
}

// A class whose method `show` makes a string of a static table. `other` is the code of a method
// that has the table in v0 and 0 in v1; `finish` ends the class initialiser.
std::string table_class(const std::string& name, const std::string& other,
                        const std::string& finish = "") {
  return fmt::format(R"smali(
    .class Lapp/{0};
    .super Ljava/lang/Object;
    .field static table:[C
    .field static alias:[C
    .method static constructor <clinit>()V
      .locals 2
      const/16 v0, 65
      filled-new-array {{v0}}, [C
      move-result-object v0
      sput-object v0, Lapp/{0};->table:[C
      {2}
      return-void
    .end method
    .method static show()V
      .locals 1
      sget-object v0, Lapp/{0};->table:[C
      invoke-static {{v0}}, Ljava/lang/String;->valueOf([C)Ljava/lang/String;
      return-void
    .end method
    .method static other()[C
      .locals 2
      sget-object v0, Lapp/{0};->table:[C
      const/4 v1, 0
      {1}
      return-object v0
    .end method)smali",
                     name, other, finish);
}

TEST(DecodedStrings, TrustsATableOnlyIfNothingCanChangeIt) {
  const App app = with_decoders(
      table_class("Read", "invoke-static {v0}, Lapp/Helper;->read([C)V") +
      table_class("Written", "aput-char v1, v0, v1") +
      table_class("Replaced", "sput-object v1, Lapp/Replaced;->table:[C") +
      table_class("Inherited", "sput-object v1, Lapp/Helper;->table:[C") +
      table_class("Passed", "invoke-static {v0}, Lapp/Helper;->write([C)V") +
      table_class("Sorted", "invoke-static {v0}, Ljava/util/Arrays;->sort([C)V") +
      table_class("Returned", "") +
      table_class("Aliased", "sget-object v0, Lapp/Aliased;->alias:[C\n aput-char v1, v0, v1",
                  "sput-object v0, Lapp/Aliased;->alias:[C") +
      table_class("Conditional", "",
                  "sget v1, Landroid/os/Build$VERSION;->SDK_INT:I\n if-eqz v1, :end\n"
                  "const/4 v1, 0\n aput-char v1, v0, v1\n :end") +
      R"smali(
    .class Lapp/Helper;
    .super Lapp/Inherited;
    .method static read([C)V
      .locals 1
      const/4 v0, 0
      aget-char v0, p0, v0
      return-void
    .end method
    .method static write([C)V
      .locals 1
      const/4 v0, 0
      aput-char v0, p0, v0
      invoke-static {}, Lapp/Returned;->other()[C
      move-result-object p0
      aput-char v0, p0, v0
      return-void
    .end method)smali");
  EXPECT_THAT(app.in("Read;->show"), ElementsAre("A"));
  for (const std::string name : {"Written", "Replaced", "Inherited", "Passed", "Sorted", "Returned",
                                 "Aliased", "Conditional"}) {
    EXPECT_THAT(app.in(name + ";->show"), IsEmpty()) << name;
  }
}

TEST(DecodedStrings, DistrustsADecoderWhoseStateCanBeSet) {
  const App app = with_decoders(R"smali(
    .class Lapp/Main;
    .super Ljava/lang/Object;
    .method static rekey(Lapp/Shift;I)V
      .locals 0
      iput p1, p0, Lapp/Shift;->by:I
      return-void
    .end method)smali");
  EXPECT_THAT(app.in("->lazy"), IsEmpty());
  EXPECT_THAT(app.in("->stateful"), ElementsAre("left", "right")) << "no other code has that one";
}

TEST(DecodedStrings, LeavesPlainConstantsAlone) {
  const App app = with_decoders(R"smali(
    .class Lapp/Main;
    .super Ljava/lang/Object;
    .method static join(Ljava/lang/String;C)Ljava/lang/String;
      .locals 1
      new-instance v0, Ljava/lang/StringBuilder;
      invoke-direct {v0, p0}, Ljava/lang/StringBuilder;-><init>(Ljava/lang/String;)V
      invoke-virtual {v0, p1}, Ljava/lang/StringBuilder;->append(C)Ljava/lang/StringBuilder;
      invoke-virtual {v0, p0}, Ljava/lang/StringBuilder;->append(Ljava/lang/String;)Ljava/lang/StringBuilder;
      invoke-virtual {v0}, Ljava/lang/StringBuilder;->toString()Ljava/lang/String;
      move-result-object v0
      return-object v0
    .end method
    .method static plain()V
      .locals 3
      const-string v0, "app.main"
      const/16 v1, 47
      invoke-static {v0, v1}, Lapp/Main;->join(Ljava/lang/String;C)Ljava/lang/String;
      const/16 v2, 46
      invoke-virtual {v0, v2, v1}, Ljava/lang/String;->replace(CC)Ljava/lang/String;
      invoke-virtual {v0}, Ljava/lang/String;->getBytes()[B
      move-result-object v1
      new-instance v2, Ljava/lang/String;
      invoke-direct {v2, v1}, Ljava/lang/String;-><init>([B)V
      new-instance v1, Lapp/Shift;
      const/4 v2, 0
      invoke-direct {v1, v2}, Lapp/Shift;-><init>(I)V
      invoke-virtual {v1, v0}, Lapp/Shift;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
    .end method
    .method static garbage()V
      .locals 1
      const-string v0, "\u0004\u0007"
      invoke-static {v0}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
    .end method)smali");
  EXPECT_THAT(app.in("->plain"), IsEmpty());
  EXPECT_THAT(app.in("->garbage"), IsEmpty());
}

// A class whose method `run` calls a decoder that starts with `code`, and then a harmless one.
std::string greedy_class(const std::string& name, const std::string& code) {
  return fmt::format(R"smali(
    .class Lapp/{0};
    .super Ljava/lang/Object;
    .method static decode(Ljava/lang/String;)Ljava/lang/String;
      .locals 1
      {1}
      invoke-static {{p0}}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      move-result-object p0
      return-object p0
    .end method
    .method static run()V
      .locals 1
      const-string v0, "wpk"
      invoke-static {{v0}}, Lapp/{0};->decode(Ljava/lang/String;)Ljava/lang/String;
      const-string v0, "`}}`f"
      invoke-static {{v0}}, Lapp/Xor;->decode(Ljava/lang/String;)Ljava/lang/String;
      return-void
    .end method)smali",
                     name, code);
}

TEST(DecodedStrings, ASpentBudgetIsAGapAndCostsOnlyThatCall) {
  App app = with_decoders(
      greedy_class("Endless", ":loop\n if-nez p0, :loop") +
      greedy_class("Huge", "const v0, 0x7fffffff\n new-array v0, v0, [J") +
      greedy_class("Doubling",
                   ":loop\n invoke-virtual {p0, p0}, Ljava/lang/String;->concat(Ljava/lang/String;)"
                   "Ljava/lang/String;\n move-result-object p0\n if-nez p0, :loop") +
      greedy_class(
          "Recursive",
          "invoke-static {p0}, Lapp/Recursive;->decode(Ljava/lang/String;)Ljava/lang/String;"));
  std::vector<std::string> places;
  for (const pb::Gap& gap : app.loaded().notes().gaps()) places.push_back(gap.where());
  EXPECT_THAT(places, UnorderedElementsAre("Lapp/Endless;->run()V", "Lapp/Huge;->run()V",
                                           "Lapp/Doubling;->run()V", "Lapp/Recursive;->run()V"));
  for (const std::string name : {"Endless", "Huge", "Doubling", "Recursive"}) {
    EXPECT_THAT(app.in(name + ";->run"), ElementsAre("exec")) << name;
  }
}

TEST(DecodedStrings, SurvivesDamagedCode) {
  const std::string original = test::assemble(decoders());
  std::mt19937 random(7);
  std::size_t found = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string bytes = original;
    for (int i = 0; i < 6; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    App app({bytes});
    for (const DecodedString& string : app.strings().all()) {
      EXPECT_LT(string.offset, app.loaded().program().body(string.method).value().code.units());
      ++found;
    }
  }
  EXPECT_GT(found, 100U);
}

}  // namespace
}  // namespace tripod::flow
