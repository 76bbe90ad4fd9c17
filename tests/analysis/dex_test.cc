// Each oddity is one change to a good file. The D numbers are those of docs/report.md.
#include <gmock/gmock.h>
#include <libdeflate.h>

#include <random>

#include "apk/editing.h"
#include "dex/integrity.h"
#include "program/hierarchy.h"
#include "program/values.h"
#include "support/program.h"

namespace tripod::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::size_t kFileSize = 0x20;
constexpr std::size_t kHeaderSize = 0x24;
constexpr std::size_t kMapOffset = 0x34;
constexpr std::size_t kMethodCount = 0x58;
constexpr std::size_t kClassOffset = 0x64;

const std::string& good() {
  static const std::string kBytes = assemble(R"smali(
    .class Lapp/A;
    .super Ljava/lang/Object;
    .method static text()Ljava/lang/String;
      .locals 1
      const-string v0, "abcdef"
      return-object v0
    .end method
    .method static pick(I)I
      .locals 1
      const v0, 0x11223344
      packed-switch p0, :table
      :one
      return v0
      :table
      .packed-switch 0x55667788
        :one
      .end packed-switch
    .end method
    .class Lapp/B;
    .super Ljava/lang/Object;
    .method static run()V
      .locals 0
      invoke-static {}, Lapp/A;->text()Ljava/lang/String;
      return-void
    .end method)smali");
  return kBytes;
}

std::string summed(std::string dex) {
  poke<U32>(dex, 8, libdeflate_adler32(1, dex.data() + 12, peek<U32>(dex, kFileSize) - 12));
  return dex;
}

std::string replaced(std::string_view from, std::string_view to) {
  std::string dex = good();
  return summed(dex.replace(dex.find(from), from.size(), to));
}

struct Seen {
  std::vector<std::string> readable;
  std::vector<std::string> notes;  // Anomaly ids, with ! for tampering, then gap kinds.
};

Seen read(std::vector<std::string> files) {
  LoadedProgram loaded(std::move(files));
  const program::Program& program = loaded.program();
  for (const auto& dex : program.dex_files()) dex::check_integrity(dex.file, loaded.notes());
  Seen seen;
  for (program::MethodId id{0}; id.value < program.method_count(); ++id.value) {
    if (program::Values::build(program, id))
      seen.readable.emplace_back(program.text(program.method(id).name));
  }
  for (const auto& anomaly : loaded.notes().anomalies())
    seen.notes.push_back(anomaly.id() + (anomaly.tampering() ? "!" : ""));
  for (const auto& gap : loaded.notes().gaps()) seen.notes.push_back(gap.kind());
  return seen;
}

void expect_whole(const std::string& dex, const std::vector<std::string>& notes) {
  const Seen seen = read({dex});
  EXPECT_THAT(seen.readable, ElementsAre("pick", "text", "run"));
  EXPECT_EQ(seen.notes, notes);
}

TEST(Dex, D1_EveryVersionIsRead) {
  const auto with_version = [](const char* digits) {
    return std::string(good()).replace(4, 3, digits);
  };
  for (const char* accepted : {"035", "037", "038", "039", "040"})
    expect_whole(with_version(accepted), {});
  expect_whole(with_version("036"), {"dex/version!"});
}

// Moves a file's header to `place` in a container that holds its data at the offsets it names.
std::string container_header(const std::string& dex, U32 place, U32 size, U32 container_size) {
  std::string header = dex.substr(0, 0x70).replace(4, 3, "041") + pack(container_size, place);
  poke<U32>(header, kFileSize, size);
  poke<U32>(header, kHeaderSize, 0x78);
  return header;
}

TEST(Dex, D2_AContainerHoldsSeveralFilesThatShareOffsets) {
  // The longer header covers the first two string ids, so that table moves to the end.
  std::string dex = good();
  const std::string string_ids = dex.substr(0x70, 4 * peek<U32>(dex, 0x38));
  poke<U32>(dex, 0x3c, dex.size());
  dex += string_ids;
  const auto second_at = static_cast<U32>(dex.size());
  std::string second = container_header(dex, second_at, 0x78, second_at + 0x78);
  dex.replace(0, 0x78, container_header(dex, 0, second_at, second_at + 0x78));
  poke<U32>(dex, kClassOffset - 4, 1);
  poke<U32>(second, kClassOffset - 4, 1);
  poke<U32>(second, kClassOffset, peek<U32>(dex, kClassOffset) + 32);

  expect_whole(summed(dex) + summed(second), {});
  EXPECT_THAT(read({summed(dex)}).readable, ElementsAre("pick", "text"));
}

TEST(Dex, D3_ABadHeaderIsNotedAndReadPast) {
  expect_whole(good() + "appended", {"dex/trailing-bytes"});
  std::string dex = good();
  dex[8] ^= 1;
  expect_whole(dex, {"dex/checksum"});
  dex = good();
  poke<U32>(dex, kHeaderSize, 0x74);
  expect_whole(summed(dex), {"dex/header!"});
}

TEST(Dex, ACountThatLiesIsAGap) {
  std::string dex = good();
  poke<U32>(dex, kMethodCount, UINT32_MAX);
  EXPECT_THAT(read({summed(dex)}).notes, Contains("broken-dex"));
  EXPECT_THAT(read({good(), "dex\n035"}).readable, ElementsAre("pick", "text", "run"));
}

TEST(Dex, D5_TheFirstFileToDefineAClassWins) {
  const LoadedProgram loaded({good(), replaced("abcdef", "ghijkl")});
  const program::Program& program = loaded.program();
  EXPECT_EQ(program.text({program.uses(loaded.method("text"))[0].target}), "abcdef");
  EXPECT_THAT(program.sites(program.find_string("ghijkl")), IsEmpty());
  EXPECT_THAT(read({good(), good()}).notes, ElementsAre("dex/shadowed-class"));
}

TEST(Dex, D6_AClassDefinedTwiceInOneFileIsTampering) {
  std::string dex = good();
  const U32 classes = peek<U32>(dex, kClassOffset);
  dex.replace(classes + 32, 32, dex.substr(classes, 32));
  const Seen seen = read({summed(dex)});
  EXPECT_THAT(seen.readable, ElementsAre("pick", "text"));
  EXPECT_THAT(seen.notes, ElementsAre("dex/duplicate-class!"));
}

TEST(Dex, AClassKeepsOnlyItsOwnMembers) {
  std::string dex = good();
  const U32 classes = peek<U32>(dex, kClassOffset);
  poke<U32>(dex, classes + 32 + 24, peek<U32>(dex, classes + 24));
  const LoadedProgram loaded({summed(dex)});
  EXPECT_THAT(loaded.program().classes()[1].methods, IsEmpty());
  EXPECT_THAT(read({summed(dex)}).notes, ElementsAre("dex/index!"));
}

TEST(Dex, D7_OnlyWhatAndroidRefusesInAStringIsNoted) {
  expect_whole(replaced("abcdef", "\xed\xa0\x80\xc0\x80z"), {});
  expect_whole(replaced("abcdef", "\xf0\x9f\x98\x80yz"), {"dex/string!"});
  expect_whole(replaced("abcdef", "\xc1\x81wxyz"), {"dex/string!"});
}

TEST(Dex, D8_JunkCostsOneMethod) {
  const std::string constant = pack(U16{0x14}, U32{0x11223344});
  for (const std::string& junk : {pack(U16{0x3e}, U32{0}), pack(U16{0x71}, U32{0xffff})}) {
    const Seen seen = read({replaced(constant, junk)});
    EXPECT_THAT(seen.readable, ElementsAre("text", "run"));
    EXPECT_THAT(seen.notes, ElementsAre("dex/junk-code!", "broken-method"));
  }
}

TEST(Dex, D9_APayloadMustEndWithinTheCode) {
  const Seen seen = read({replaced(pack(U16{0x100}, U16{1}, U32{0x55667788}),
                                   pack(U16{0x300}, U16{0xffff}, UINT32_MAX))});
  EXPECT_THAT(seen.readable, ElementsAre("text", "run"));
  EXPECT_THAT(seen.notes, Contains("broken-method"));
}

TEST(Dex, D10_AnOpcodeNewerThanItsFileIsDecoded) {
  std::string dex = replaced(pack(U16{0x14}, U32{0x11223344}), pack(U16{0xff}, U32{0}));
  expect_whole(dex.replace(4, 3, "039"), {});
  expect_whole(dex.replace(4, 3, "035"), {"dex/newer-opcode"});
}

TEST(Dex, D13_TheMapListIsNotNeeded) {
  const U32 second_item = peek<U32>(good(), kMapOffset) + 16;
  for (const auto& change : {pack(U16{0x7777}), pack(U16{0}), pack(U32{1}, U32{1}, UINT32_MAX)}) {
    expect_whole(summed(std::string(good()).replace(second_item, change.size(), change)),
                 {"dex/map!"});
  }
}

TEST(Dex, NoChangeOfAByteCostsTheFileBeforeIt) {
  const std::string other = assemble(R"smali(
    .class Lother/C;
    .super Ljava/lang/Object;
    .method static kept()V
      .locals 0
      return-void
    .end method)smali");
  std::mt19937 random(1);
  for (std::size_t at = 0; at < good().size(); ++at) {
    std::string dex = good();
    dex[at] = static_cast<char>(random());
    ASSERT_THAT(read({other, dex}).readable, Contains("kept")) << "byte " << at;
  }
}

TEST(Hierarchy, ACycleOfSuperclassesEnds) {
  auto loaded = load(R"smali(
    .class Lapp/A;
    .super Lapp/B;
    .class Lapp/B;
    .super Lapp/A;
    .class Lapp/Main;
    .super Landroid/app/ListActivity;)smali");
  const program::Hierarchy hierarchy(loaded.program(), loaded.notes());
  EXPECT_EQ(hierarchy.supertypes(hierarchy.find("Lapp/A;")).size(), 2U);
  EXPECT_TRUE(
      hierarchy.is_a(hierarchy.find_java("app.Main"), hierarchy.find("Landroid/content/Context;")));
}

TEST(Values, AHandlerSeesTheRegisterFromBeforeTheInstructionThatThrew) {
  const auto loaded = load(R"smali(
    .class Lapp/A;
    .super Ljava/lang/Object;
    .method static run(J[I)I
      .locals 2
      const/4 v0, 0x1
      :start
      aget v0, p2, v0
      :end
      move v1, v0
      return v1
      :handler
      return v0
      .catchall {:start .. :end} :handler
    .end method)smali");
  const auto values = must(program::Values::build(loaded.program(), loaded.method("run")));
  EXPECT_THAT(values.origins({1, 0}), ElementsAre(values.parameter(1)));
  EXPECT_THAT(values.origins({3, 0}), ElementsAre(1));
  EXPECT_THAT(values.origins({4, 0}), ElementsAre(0));
}

}  // namespace
}  // namespace tripod::test
