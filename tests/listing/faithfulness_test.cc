#include <gmock/gmock.h>

#include <random>

#include "apk/package.h"
#include "base/file.h"
#include "listing/listed.h"

namespace tripod::test {
namespace {

using listing::Printed;
using listing::Step;
using listing::Style;
using testing::HasSubstr;

class Check : public testing::Test {
 protected:
  // Why the checker refuses the listing once `change` has been made to it.
  template <class Change>
  std::string refusal(Change change) const {
    Printed printed =
        must(listing::list_in_style(loaded_.program(), method_, flow_, Style::kNested, {}));
    change(printed);
    const Result<> checked = listing::check(flow_, false, printed);
    return checked ? "" : checked.error().message;
  }

  static pb::CodeLine& line(Printed& printed, const std::string& text) {
    for (pb::CodeLine& one : *printed.code.mutable_lines()) {
      if (one.text() == text) return one;
    }
    throw std::runtime_error("no line " + text + " in" + text_of(printed.code));
  }

  std::string refusal(const std::string& from, const std::string& to) const {
    return refusal([&](Printed& printed) { line(printed, from).set_text(to); });
  }

  std::string refusal(Step::Kind from, Step::Kind to) const {
    return refusal(
        [&](Printed& printed) { std::ranges::find(printed.steps, from, &Step::kind)->kind = to; });
  }

 private:
  LoadedProgram loaded_ = load(probe(R"(static run(II)V
      .locals 2
      :loop
      invoke-static {}, Lapp/Api;->first()I
      move-result v0
      invoke-static {v0}, Lapp/Api;->second(I)V
      if-eqz p0, :select
      if-nez p1, :done
      :select
      sparse-switch p0, :table
      goto :loop
      :try
      invoke-static {}, Lapp/Api;->risky()V
      :end
      .catch Lapp/Odd; {:try .. :end} :loop
      .catch Lapp/Even; {:try .. :end} :done
      goto :loop
      :done
      invoke-static {}, Lapp/Api;->last()V
      return-void
      :table
      .sparse-switch
        7 -> :try
      .end sparse-switch)"));
  program::MethodId method_ = loaded_.method("run");
  program::ControlFlow flow_ = flow_of(loaded_.program(), method_);
};

TEST_F(Check, PassesTheListingAsItIs) {
  EXPECT_EQ(refusal([](Printed&) {}), "");
}

TEST_F(Check, ReadsJumpsFromTheText) {
  const std::string test = "if (i != 0 && i2 != 0) ";
  EXPECT_THAT(refusal(test + "break;", test + "continue;"), HasSubstr("wrong successor"));
  EXPECT_THAT(refusal("break L1;", "break;"), HasSubstr("wrong handlers"));
  EXPECT_THAT(refusal("L1: while (true) {", "L1: {"), HasSubstr("malformed"));
  EXPECT_THAT(refusal("break L1;", "break L2;"), HasSubstr("malformed"));
  EXPECT_THAT(refusal("case 7:", "case 8:"), HasSubstr("wrong successor"));
}

TEST_F(Check, RefusesAnotherCondition) {
  EXPECT_THAT(refusal(Step::Kind::kAnd, Step::Kind::kOr), HasSubstr("wrong successor"));
  EXPECT_THAT(refusal(Step::Kind::kHolds, Step::Kind::kFails), HasSubstr("wrong successor"));
}

TEST_F(Check, RefusesReorderedOrMissingCalls) {
  EXPECT_THAT(refusal([](Printed& printed) { std::swap(printed.steps[0], printed.steps[1]); }),
              HasSubstr("starts in the wrong place"));
  EXPECT_THAT(refusal([](Printed& printed) { printed.steps[1] = printed.steps[0]; }),
              HasSubstr("left out"));
}

TEST_F(Check, RefusesHandlersForOtherTypes) {
  EXPECT_THAT(refusal([](Printed& printed) {
                std::ranges::find(printed.steps, Step::Kind::kCatch, &Step::kind)->id =
                    listing::kNone;
              }),
              HasSubstr("wrong handlers"));
}

TEST_F(Check, WantsEachCallOnExactlyOneLine) {
  EXPECT_THAT(
      refusal([](Printed& printed) { line(printed, "Api.second(Api.first());").clear_folded(); }),
      HasSubstr("0000 is not on exactly one line"));
  EXPECT_THAT(refusal([](Printed& printed) { line(printed, "Api.last();").add_folded(0); }),
              HasSubstr("0000 is not on exactly one line"));
}

// `count` copies of `part`, in which {0} is the copy's number and {1} the next one's.
std::string repeat(int count, std::string_view part) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(part), i, i + 1);
  return text;
}

TEST(Limits, HugeMethodsKeepShortShallowLines) {
  constexpr int kCount = 6000;
  const std::string call = "invoke-static {{p0}}, Lapp/Api;->use(I)V\n";
  const std::map<std::string, std::string> shapes = {
      {"sum", repeat(kCount, "mul-int/2addr p0, p1\n")},
      {"tests", repeat(kCount, "if-eq p0, p1, :end\n")},
      {"guards", repeat(kCount, "if-eq p0, p1, :end\n" + call)},
      {"nest", repeat(kCount / 2, "if-eqz p0, :a{0}\n" + call) +
                   repeat(kCount / 2, "goto/32 :end\n:a{0}\n" + call)},
      {"loops", repeat(kCount / 2, ":a{0}\n" + call) + repeat(kCount / 2, "if-eqz p0, :a{0}\n")},
      {"weave", repeat(kCount, ":a{0}\nif-eqz p0, :b{1}\n:b{0}\n" + call + "if-eqz p1, :a{0}\n") +
                    fmt::format(":b{}\n", kCount)},
      {"tries",
       repeat(kCount / 4, ":a{0}\n" + call + ":b{0}\n.catchall {{:a{0} .. :b{0}}} :end\n")},
      {"registers", repeat(200, "move/from16 v{0}, p0\n") +
                        repeat(kCount, "if-eqz v0, :a{0}\nnop\n:a{0}\n") +
                        repeat(200, "sput v{0}, Lapp/Api;->field:I\n")},
  };
  std::string smali = ".class Lapp/Probe;\n.super Lapp/Base;\n";
  for (const auto& [name, code] : shapes) {
    smali += fmt::format(".method static {}(II)I\n.locals {}\n{}:end\nreturn p0\n.end method\n",
                         name, name == "registers" ? 200 : 0, code);
  }
  const LoadedProgram loaded = load(smali);
  for (const auto& [name, code] : shapes) {
    const pb::MethodCode listed = listing::list_method(loaded.program(), loaded.method(name), {});
    EXPECT_EQ(listed.problem(), "") << name;
    EXPECT_GT(listed.lines_size(), 100) << name;
    for (const pb::CodeLine& line : listed.lines()) {
      ASSERT_LE(line.depth(), listing::kMaxDepth) << name;
      ASSERT_LT(line.text().size(), 400) << name;
    }
  }
}

TEST(Limits, OneLongStringCannotFillMemory) {
  const std::string load_it = "const-string v0, \"" + std::string(1500, 'x') + "\"\n";
  const LoadedProgram loaded =
      load(probe("static run()V\n.locals 1\n" + repeat(3000, load_it) + "return-void"));
  const pb::MethodCode listed = listing::list_method(loaded.program(), loaded.method("run"), {});
  EXPECT_EQ(listed.lines(0).text(), '"' + std::string(1024, 'x') + "\"/* and 476 more bytes */;");
  EXPECT_EQ(listed.lines(2999).text(), '"' + std::string(64, 'x') + "\"/* and 1436 more bytes */;");
}

std::vector<std::string> dex_files(const std::filesystem::path& apk) {
  const std::string bytes = must(read_file(apk));
  const apk::Opened opened = apk::open(Buffer::borrow(as_bytes(bytes)));
  std::vector<std::string> files;
  for (const apk::NamedBytes& file : must(std::get<0>(opened)->code())) {
    files.emplace_back(file.content.bytes().begin(), file.content.bytes().end());
  }
  return files;
}

// The nested style must itself pass the check, so that no real method needs a fallback.
TEST(Corpus, EveryMethodIsNestedAndFaithful) {
  const auto data = test_data();
  if (!data) GTEST_SKIP() << "TRIPOD_TEST_DATA is not set";
  for (const std::string name : {"appium-settings-8", "jamendo", "scrcpy-server", "text-styling"}) {
    const LoadedProgram loaded(dex_files(*data / "corpus" / (name + ".apk")));
    const program::Program& program = loaded.program();
    int methods = 0;
    int with_goto = 0;
    for (program::MethodId id{0}; id.value < program.method_count(); ++id.value) {
      if (!program.body(id)) continue;
      const auto listed =
          listing::list_in_style(program, id, flow_of(program, id), Style::kNested, {});
      ASSERT_TRUE(listed) << program.method_name(id) << ": " << listed.error().message;
      ++methods;
      const auto has_goto = [](const auto& line) {
        return line.text().find("goto L") != std::string::npos;
      };
      if (std::ranges::any_of(listed->code.lines(), has_goto)) ++with_goto;
    }
    EXPECT_GT(methods, 900) << name;
    EXPECT_LT(with_goto, methods / 100) << name;
  }
}

// One bit of each method is flipped, which gives code that no compiler would make.
TEST(Corpus, DamagedCodeIsStillListed) {
  const auto data = test_data();
  if (!data) GTEST_SKIP() << "TRIPOD_TEST_DATA is not set";
  const std::vector<std::string> files = dex_files(*data / "corpus" / "scrcpy-server.apk");
  const LoadedProgram intact(files);
  std::mt19937 random(testing::GTEST_FLAG(random_seed));
  int listed = 0;
  for (int round = 0; round < 20; ++round) {
    std::string damaged = files[0];
    for (program::MethodId id{0}; id.value < intact.program().method_count(); ++id.value) {
      const auto body = intact.program().body(id);
      if (!body) continue;
      const Bytes code = body->code.instructions;
      const std::size_t at =
          (code.data() - body->dex->file.data().data()) + (random() % code.size());
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << random() % 8));
    }
    const LoadedProgram loaded({damaged});
    for (program::MethodId id{0}; id.value < loaded.program().method_count(); ++id.value) {
      const auto body = loaded.program().body(id);
      if (!body || !program::ControlFlow::build(*body)) continue;
      const pb::MethodCode code = listing::list_method(loaded.program(), id, {});
      ASSERT_EQ(code.problem(), "") << code.method();
      ++listed;
    }
  }
  EXPECT_GT(listed, 5000);
}

}  // namespace
}  // namespace tripod::test
