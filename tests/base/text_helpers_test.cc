#include <gtest/gtest.h>

#include "base/class_names.h"
#include "base/text.h"
#include "base/unhex.h"
#include "base/utf8.h"

namespace tripod {
namespace {

TEST(Unhex, TakesOnlyWholePairs) {
  EXPECT_EQ(unhex("00fF41"), std::string("\0\xff\x41", 3));
  for (const char* bad : {"4", "4g", "-1", " 1", "0x"}) EXPECT_FALSE(unhex(bad)) << bad;
}

TEST(Utf8, UnitsOfEveryWidthAreJoined) {
  std::string text;
  for (const char16_t unit : std::u16string_view(u"a\u00e9\u20ac\U0001f600"))
    append_unit(text, unit);
  EXPECT_EQ(to_utf8(text), "a\u00e9\u20ac\U0001f600");
}

TEST(ClassNames, GoBothWays) {
  EXPECT_EQ(descriptor_of("a.List$1"), "La/List$1;");
  EXPECT_EQ(java_name("La/List$1;"), "a.List$1");
  EXPECT_EQ(java_name("List"), "List");
}

}  // namespace
}  // namespace tripod
