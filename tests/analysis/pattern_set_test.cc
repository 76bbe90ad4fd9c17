#include "extract/pattern_set.h"

#include <gmock/gmock.h>

#include <random>

#include "catalogue/built_in.h"

namespace tripod::extract {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(PatternSet, NumbersOnlyValidPatterns) {
  PatternSet set;
  EXPECT_TRUE(set.add("^su$"));
  EXPECT_FALSE(set.add("(open"));
  EXPECT_TRUE(set.add("(?i)выкуп|ransom"));
  EXPECT_TRUE(set.add("Ransom note"));
  set.compile();
  EXPECT_THAT(set.match("su"), ElementsAre(0));
  EXPECT_THAT(set.match("a Ransom note"), ElementsAre(1, 2));
  EXPECT_THAT(set.match("a RANSOM NOTE"), ElementsAre(1));
  EXPECT_THAT(set.match("ВЫКУП"), ElementsAre(1));
  EXPECT_THAT(set.match("ran\u017fom"), ElementsAre(1));
  EXPECT_THAT(set.match("é RANSOM"), ElementsAre(1));
  EXPECT_THAT(set.match(""), IsEmpty());
}

TEST(PatternSet, MayBeEmpty) {
  PatternSet set;
  set.compile();
  EXPECT_THAT(set.match("anything"), IsEmpty());
}

TEST(PatternSet, FindsWhatTheCataloguesPatternsFindOneByOne) {
  PatternSet set;
  std::vector<std::unique_ptr<RE2>> each;
  std::vector<std::string> pieces = {" ", " ", ".", "/", "com.", "é", "0", "()"};
  const pb::Catalogue built_in = catalogue::built_in({});
  for (const pb::Capability& capability : built_in.capabilities()) {
    for (const std::string& pattern : capability.patterns()) {
      ASSERT_TRUE(set.add(pattern));
      each.push_back(std::make_unique<RE2>(pattern));
      re2::StringPiece rest = pattern;
      static const RE2 literal(R"(((?:[\w /:-]|\\\.){2,}))");
      for (std::string piece; RE2::FindAndConsume(&rest, literal, &piece);) {
        std::erase(piece, '\\');
        pieces.push_back(piece);
      }
    }
  }
  set.compile();
  std::mt19937 random(1);
  std::size_t matches = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto left = random() % 4 + 1; left > 0; --left) text += pieces[random() % pieces.size()];
    std::vector<int> expected;
    for (int number = 0; const auto& pattern : each) {
      if (RE2::PartialMatch(text, *pattern)) expected.push_back(number);
      ++number;
    }
    ASSERT_EQ(set.match(text), expected) << text;
    matches += expected.size();
  }
  EXPECT_GT(matches, 200);
}

}  // namespace
}  // namespace tripod::extract
