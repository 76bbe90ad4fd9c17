#include "extractor/tool_listing.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace tripod::extractor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> lines(std::string_view text, pb::OutsideTool::Listing form,
                               const std::string& method = "La/B$C;->run()V") {
  const pb::MethodCode code = ToolListing(text, form).find(method);
  if (!code.problem().empty()) return {code.problem()};
  std::vector<std::string> all;
  for (const pb::CodeLine& line : code.lines()) {
    all.push_back(line.structural() ? line.text()
                                    : fmt::format("{} {}", line.offset(), line.text()));
  }
  return all;
}

// As dexdump prints a method that loads `string`.
std::string dump_with(std::string_view string) {
  return fmt::format(
      "000100:           |[000100] a.B$C.run:()V\n"
      "000110: 1a00 0100 |0000: const-string v0, \"{}\" // string@0001\n"
      "000114: 0e00      |0002: return-void\n"
      "      catches       : (none)\n",
      string);
}

TEST(ToolListing, AStringCannotTakeTheLinesThatFollowItToAnotherMethod) {
  EXPECT_THAT(lines(dump_with("\n000200:  |[000200] a.B.other:()V\n"), pb::OutsideTool::dexdump),
              ElementsAre(HasSubstr("0 const-string"), "2 return-void"));
}

TEST(ToolListing, ForgedInstructionsAreNoticed) {
  for (const char* forged : {"\n000114: 0000 |0002: nop\n", "\n000112: 0000 |0001: nop\n",
                             "\n000300:  |[000300] a.B$C.run:()V\n"}) {
    EXPECT_THAT(lines(dump_with(forged), pb::OutsideTool::dexdump),
                ElementsAre(HasSubstr("imitates")));
  }
}

TEST(ToolListing, DexdumpGetsLabelsAndSaysWhereTheParametersAre) {
  const std::string dump =
      "      access        : 0x0001 (PUBLIC)\n      registers     : 5\n      ins           : 2\n"
      "000100:           |[000100] a.B$C.run:()V\n"
      "000110: 3804 0a00 |0000: if-eqz v4, 000a // +000a\n"
      "000114: 0d00      |0002: move-exception v0\n"
      "000124: 0e00      |000a: return-void\n"
      "      catches       : 1\n        0x0000 - 0x0002\n          <any> -> 0x0002\n"
      "      positions     : \n";
  EXPECT_THAT(lines(dump, pb::OutsideTool::dexdump),
              ElementsAre(":0000", "0 if-eqz v4, 000a", ":0002", "2 move-exception v0", ":000a",
                          "10 return-void", ".catch <any> {:0000 .. :0002} :0002"));
  EXPECT_EQ(ToolListing(dump, pb::OutsideTool::dexdump).find("La/B$C;->run()V").declaration(),
            "v3 is this; the parameters follow it");
}

TEST(ToolListing, AMethodThatWasCutShortIsNotListed) {
  const std::string dump = dump_with("a");
  EXPECT_THAT(lines(dump.substr(0, dump.find("000114")), pb::OutsideTool::dexdump),
              ElementsAre(HasSubstr("no code")));
  EXPECT_THAT(lines(".class La/B$C;\n.method run()V\n#@0\nnop\n"
                    ".class La/D;\n.method run()V\n#@0\nnop\n.end method\n",
                    pb::OutsideTool::smali),
              ElementsAre(HasSubstr("no code")));
}

TEST(ToolListing, SmaliThatHasAMethodTwiceIsNotBelieved) {
  const std::string once = ".class La/B$C;\n.method run()V\n#@0\nnop\n.end method\n";
  EXPECT_THAT(lines(once + once, pb::OutsideTool::smali), ElementsAre(HasSubstr("imitates")));
}

TEST(ToolListing, SmaliKeepsLabelsAndTakesOnlyItsOwnClass) {
  EXPECT_THAT(lines(".class La/B;\n.method run()V\n#@0\nnop\n.end method\n"
                    ".class public La/B$C;\n.method static run()V\n  .registers 1\n"
                    "  #@0\n  goto :goto_a\n  #@a\n  :goto_a\n  return-void\n.end method\n",
                    pb::OutsideTool::smali),
              ElementsAre("0 goto :goto_a", ":goto_a", "10 return-void"));
}

TEST(ToolListing, AddressedLinesAreToldFromHeadings) {
  EXPECT_THAT(lines("input.bin:\tfile format elf\n0000000000000010 <main>:\n  10:\tret\n"
                    "0x00000011 push rbp\n",
                    pb::OutsideTool::addressed),
              ElementsAre("16 ret", "17 push rbp"));
}

}  // namespace
}  // namespace tripod::extractor
