#include <gmock/gmock.h>

#include <random>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "scripts/lexer.h"
#include "scripts/open.h"
#include "support/fixtures.h"

namespace tripod::scripts {
namespace {

using test::must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kUrl = "https://api.script.invalid/v1/sync";
constexpr std::string_view kWide = "Привет, мир";

// By name, from formats.py.
const std::map<std::string, std::string>& files() {
  static const auto kFiles = [] {
    const test::TempDir folder;
    must(wait_for(must(spawn({"tests/frameworks/formats.py", folder.path()}))));
    std::map<std::string, std::string> read;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      read[entry.path().filename()] = must(read_file(entry.path()));
    return read;
  }();
  return kFiles;
}

std::unique_ptr<Script> read(std::string_view name, std::string_view bytes) {
  return open(name, Buffer::borrow(as_bytes(bytes)));
}

std::unique_ptr<Script> read(const std::string& name) { return read(name, files().at(name)); }

std::vector<std::string> listing(const Part& part) {
  std::vector<std::string> lines;
  for (Line& line : part.list()) lines.push_back(std::move(line.text));
  return lines;
}

std::vector<std::string> values(std::string_view text, Syntax syntax = Syntax::kJavaScript) {
  std::vector<std::string> found;
  each_token(text, syntax, [&](Token token) {
    if (token.role == Role::kValue)
      found.push_back(
          to_utf8(token.has_escapes ? unescape(token.raw, syntax) : std::string(token.raw)));
  });
  return found;
}

TEST(Scripts, EveryFormatGivesItsStringsAndALineThatShowsEach) {
  ASSERT_EQ(files().size(), 21U);
  for (const auto& [name, bytes] : files()) {
    const auto script = read(name);
    ASSERT_NE(script, nullptr) << name;
    EXPECT_EQ(script->problem(), "") << name;
    EXPECT_NE(script->find(kWide), nullptr) << name;
    const Literal* url = script->find(kUrl);
    ASSERT_NE(url, nullptr) << name;
    EXPECT_EQ(url->role, Role::kValue) << name;
    const Part& part = script->parts()[url->uses()[0].part];
    EXPECT_FALSE(part.library) << name;
    EXPECT_THAT(listing(part), Contains(HasSubstr(std::string(kUrl.substr(1))))) << name;
    EXPECT_EQ(script->find("https://comment.invalid/"), nullptr) << name;
  }
}

TEST(Scripts, DamagedFilesAreReadAsFarAsTheyGo) {
  std::mt19937 random(1);
  for (const auto& [name, bytes] : files()) {
    for (int round = 0; round < 200; ++round) {
      std::string damaged =
          bytes.substr(0, round % 4 == 0 ? random() % bytes.size() : bytes.size());
      for (int i = 0; i < 4 && !damaged.empty(); ++i)
        damaged[random() % damaged.size()] = static_cast<char>(random());
      const auto script = read(name, damaged);
      if (!script) continue;
      for (const Literal& literal : script->literals()) {
        for (const Place place : literal.uses()) ASSERT_LT(place.part, script->parts().size());
      }
      for (const Part& part : script->parts()) {
        for (const std::string& line : listing(part)) ASSERT_EQ(to_utf8(line), line) << name;
      }
    }
  }
}

TEST(Scripts, WhatIsNoScriptIsSaidToBeUnread) {
  EXPECT_THAT(read("main.jsc", "\x81\x02\x03")->problem(), HasSubstr("encrypted"));
  EXPECT_THAT(read("a", files().at("96.hbc").substr(0, 150))->problem(), HasSubstr("cut short"));
  EXPECT_EQ(read("libapp.so", "\177ELF and nothing else"), nullptr);
}

TEST(Scripts, TextIsReadWhateverItsFirstBytesResemble) {
  const std::string code = fmt::format("fetch('{}')", kUrl);
  std::string wide = "\xff\xfe";
  for (const char c : code) wide += {c, '\0'};
  for (const std::string& text : {"MZ=1;" + code, "OggS=1;" + code, "/*\1*/" + code, wide}) {
    const auto script = read("a.js", text);
    ASSERT_NE(script, nullptr) << text;
    EXPECT_NE(script->find(kUrl), nullptr) << text;
  }
}

TEST(Hermes, AFunctionIsListedAlikeInEveryVersion) {
  for (const char* name : {"59.hbc", "84.hbc", "96.hbc", "98.hbc", "99.hbc"}) {
    const auto script = read(name);
    EXPECT_EQ(script->parts()[0].label, "upload");
    EXPECT_THAT(
        listing(script->parts()[0]),
        ElementsAre(R"(GetById r0, r1, 0, "SmsBox")",
                    R"(NewObjectWithBuffer r0, {"url": "https://api.script.invalid/v1/sync"})",
                    R"(LoadConstString r1, "Привет, мир")", "Ret r0"));
    EXPECT_EQ(script->find("SmsBox")->role, Role::kName);
    EXPECT_NE(script->find(std::string(300, 'x')), nullptr);
  }
}

TEST(Hermes, ANewerVersionKeepsItsStrings) {
  std::string bytes = files().at("99.hbc");
  bytes[8] = 120;
  const auto script = read("a", bytes);
  EXPECT_THAT(script->problem(), HasSubstr("not known"));
  EXPECT_EQ(script->find(kUrl)->role, Role::kValue);
}

TEST(Il2Cpp, OverlappingLiteralsCostNoMoreThanTheFile) {
  constexpr std::uint32_t kCount = 20'000;
  std::vector<std::uint32_t> words = {0xfab11baf, 24, 32, 8 * kCount, 32, 8 * kCount, 0, 0};
  for (std::uint32_t i = 0; i < kCount; ++i) words.insert(words.end(), {4 * kCount, i});
  const auto script = read("a", {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
  EXPECT_THAT(script->problem(), HasSubstr("overlap"));
  EXPECT_LT(script->literals().size(), 100U);
}

TEST(Dart, ALongStringTakesNoByteFromItsNeighbour) {
  for (const char* name : {"stream.so", "objects.so"}) {
    const auto script = read(name);
    EXPECT_EQ(script->literals().size(), 16U) << name;
    EXPECT_THAT(script->packages(), ElementsAre("notes"));
  }
}

TEST(Dart, TheSdksSourcesAreALibrary) {
  const auto script = read("kernel.bin");
  EXPECT_TRUE(script->parts()[script->find("https://sdk.invalid/")->uses()[0].part].library);
  EXPECT_THAT(script->packages(), ElementsAre("notes"));
}

TEST(DotNet, AMethodIsListedByWhatItNames) {
  const auto script = read("store.blob");
  EXPECT_EQ(script->parts()[0].label, "Notes.Sync::Upload");
  EXPECT_THAT(listing(script->parts()[0]),
              Contains(R"(call "Android.Telephony.SmsManager::SendTextMessage")"));
  EXPECT_TRUE(script->parts().back().library);
  EXPECT_THAT(script->packages(), ElementsAre("Notes"));
}

TEST(Lexer, QuotesInCommentsAndExpressionsOpenNoString) {
  EXPECT_THAT(values(R"(a = /['"/]/g; /* " */ b = c / 2 + "x" / 3; i++ / "y"; return /'/ // ')"),
              ElementsAre("x", "y"));
  EXPECT_THAT(values("`a${f({k: `b${c}`})}d` + 'e"), ElementsAre("a", "b", "d", "e"));
  EXPECT_THAT(values(R"("\x41\u0042\u{1F600}\ud83d\ude00\103\/\"")"), ElementsAre("AB😀😀C/\""));
  EXPECT_THAT(values(R"(r'a\' + "b${m["k"]}c")", Syntax::kDart), ElementsAre("a\\", "b", "k", "c"));
  EXPECT_THAT(values("--[[ ' ]] x = a // b .. 'c'", Syntax::kLua), ElementsAre("c"));
  EXPECT_THAT(
      values(R"html(Don't <a onclick="go('b')"><SCRIPT>x<y?"c":0</Script>"d")html", Syntax::kHtml),
      ElementsAre("b", "c"));
}

TEST(Lexer, NoSlashOrLineEndHidesTheRestOfTheFile) {
  EXPECT_THAT(values(R"(if(f(a))/"/.test(b);c=d.in/2+"x"+e(1)/"y")"), ElementsAre("x", "y"));
  EXPECT_THAT(values("// a\rf('x') // b\u2028f('y')"), ElementsAre("x", "y"));
  EXPECT_THAT(values(R"(a={}/"/"+f("https://a.invalid"),g("z"))"),
              testing::IsSupersetOf({"https://a.invalid", "z"}));
}

TEST(Lexer, AnAttributeNeedsNoQuotes) {
  EXPECT_THAT(
      values("<form action=//a.invalid/b id = 'c' d'e onsubmit=go('f')><a b=", Syntax::kHtml),
      ElementsAre("//a.invalid/b", "c", "f"));
}

TEST(Source, MinifiedTextIsCutIntoPartsThatLoseNothing) {
  std::string text;
  for (int i = 0; i < 3000; ++i) text += fmt::format("f(\"é{}\"){}", i, i % 50 == 0 ? ";" : "+");
  const auto script = read("a.js", text);
  std::string joined;
  for (const Part& part : script->parts()) {
    EXPECT_LT(part.source.size(), 5000U);
    for (const std::string& line : listing(part)) joined += line;
  }
  EXPECT_EQ(joined, text);
  EXPECT_EQ(script->literals().size(), 3000U);
}

}  // namespace
}  // namespace tripod::scripts
