#include <gmock/gmock.h>

#include "base/byte_reader.h"
#include "base/notes.h"
#include "base/text.h"

namespace tripod {
namespace {

using namespace std::string_view_literals;

TEST(ByteReader, AFailedReadSticksAndNamesItsOffset) {
  ByteReader reader(as_bytes("\x01\x02\x03"));
  EXPECT_EQ(reader.u16(), 0x0201);
  EXPECT_EQ(reader.u32(), 0U);
  reader.seek(0);
  EXPECT_EQ(reader.u8(), 0);
  EXPECT_EQ(reader.check("the header").error().message, "the header is cut short at offset 0x2");
}

TEST(ByteReader, ACountCannotWrapTheSize) {
  ByteReader reader(as_bytes("12345678"));
  EXPECT_TRUE(reader.array((UINT64_MAX / 4) + 2, 4).empty());
  EXPECT_FALSE(reader.ok());
}

TEST(ByteReader, ReadsVariableLengthNumbers) {
  ByteReader reader(as_bytes("\x80\x7f\x80\x7f\x7f\xff\xff\xff\xff\x0f"));
  EXPECT_EQ(reader.uleb128(), 16256U);
  EXPECT_EQ(reader.sleb128(), -128);
  EXPECT_EQ(reader.sleb128(), -1);
  EXPECT_EQ(reader.uleb128(), UINT32_MAX);
}

TEST(Text, AndroidsDialectBecomesValidUtf8) {
  EXPECT_EQ(to_utf8("caf\xc3\xa9 \xe2\x82\xac"), "caf\xc3\xa9 \xe2\x82\xac");
  EXPECT_EQ(to_utf8("\xed\xa0\xbd\xed\xb8\x80"), "\xf0\x9f\x98\x80");
  EXPECT_EQ(to_utf8("a\xc0\x80z"), "a\0z"sv);
  EXPECT_EQ(to_utf8("\xed\xa0\xbd!\xff\xe2\x82"), R"(\ud83d!\xff\xe2\x82)");
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b\xe2\x80\x8f"), R"(a\u001b[2J\n\u009b\u200f)");
}

TEST(Text, ShorteningKeepsCharactersWhole) {
  EXPECT_EQ(shorten("ab\xe2\x82\xac", 4), "ab...");
  EXPECT_EQ(shorten("abcd", 4), "abcd");
}

TEST(Notes, StayBoundedWithoutLosingWhatMatters) {
  Notes part;
  for (int i = 0; i < 1000; ++i) {
    part.quirk("zip/odd", "a", "harmless");
    part.gap("broken-method", std::to_string(i), "junk");
  }
  part.tampering("zip/odd", "b", "deliberate");
  part.major_gap("broken-method", "last", "junk");
  Notes notes;
  notes.merge(part);

  ASSERT_EQ(notes.anomalies().size(), 1U);
  EXPECT_EQ(notes.anomalies()[0].count(), 1001U);
  EXPECT_TRUE(notes.anomalies()[0].tampering());
  ASSERT_EQ(notes.gaps().size(), 21U);
  EXPECT_EQ(notes.gaps().back().where(), "981 more");
  EXPECT_TRUE(notes.gaps().back().main_logic());
}

}  // namespace
}  // namespace tripod
