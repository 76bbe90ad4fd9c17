// The ZIP rules, Z1 to Z19 of docs/report.md, and the limits on unpacking.
#include <random>

#include "apk/editing.h"
#include "base/limits.h"

namespace tripod::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kAsset = "assets/note.txt";

class Zip : public testing::Test {
 protected:
  std::vector<std::string> same() const { return same_app(zip_.bytes()); }
  std::unique_ptr<apk::Package> open() const { return open_app(zip_.bytes()); }
  Member& store(const std::string& name) { return zip_.put(name, zip_[name].content, false); }

  ZipFile zip_ = ZipFile::parse(clean_app());
};

TEST_F(Zip, TheCleanAppHasNoOddity) {
  EXPECT_THAT(same_app(clean_app()), IsEmpty());
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Zip, Z1_TheEncryptedFlagIsIgnored) {
  for (Member& member : zip_.members) member.in_both_headers([](ZipHeader& h) { h.flags |= 1; });
  EXPECT_THAT(same(), ElementsAre("zip/encrypted-flag!"));
}

TEST_F(Zip, Z2_AnUnknownMethodMeansStored) {
  store(kManifest).in_both_headers([](ZipHeader& h) { h.method = 0x4a2f; });
  EXPECT_THAT(same(), ElementsAre("zip/unknown-method!"));
}

TEST_F(Zip, Z2_ADeflatedManifestUnderAnUnknownMethodIsRecovered) {
  zip_[kManifest].in_both_headers([](ZipHeader& h) { h.method = 77; });
  EXPECT_THAT(same(), Contains("zip/unextractable! recovered"));
}

TEST_F(Zip, Z3_CodeUnderAnUnknownMethodIsRecoveredEitherWay) {
  store("classes.dex").in_both_headers([](ZipHeader& h) { h.method = 77; });
  EXPECT_THAT(same(), ElementsAre("zip/unextractable! recovered", "zip/unknown-method!"));
  zip_["classes2.dex"].in_both_headers([](ZipHeader& h) { h.method = 77; });
  EXPECT_THAT(same(), Contains("zip/unextractable! recovered"));
}

TEST_F(Zip, Z4_AStoredEntrysCompressedSizeIsIgnored) {
  store(kManifest).in_both_headers([](ZipHeader& h) { h.compressed_size = 9; });
  EXPECT_THAT(same(), ElementsAre("zip/false-compressed-size!"));
}

TEST_F(Zip, Z5_TheCentralMethodWins) {
  zip_[kManifest].local.method = 0;
  EXPECT_THAT(same(), ElementsAre("zip/method-mismatch!"));
}

TEST_F(Zip, Z6_TheCentralSizesWin) {
  zip_["classes.dex"].local.size = 1;
  EXPECT_THAT(same(), ElementsAre("zip/size-mismatch! recovered"));
  zip_["classes.dex"].local.flags = 8;
  EXPECT_THAT(same(), ElementsAre("zip/descriptor-flag"));
}

TEST_F(Zip, Z7_ADescriptorIsNotNeeded) {
  for (const std::string& descriptor :
       {std::string(), std::string(12, 'x'), "PK\7\10" + std::string(12, 'x')}) {
    Member& member = zip_.put("classes.dex", zip_["classes.dex"].content);
    member.in_both_headers([](ZipHeader& h) { h.flags = 8; });
    member.local.crc = member.local.size = member.local.compressed_size = 0;
    member.data += descriptor;
    EXPECT_THAT(same(), IsEmpty());
  }
}

TEST_F(Zip, Z8_AWrongChecksumIsOnlyNoted) {
  zip_["classes.dex"].in_both_headers([](ZipHeader& h) { h.crc ^= 1; });
  EXPECT_THAT(same(), ElementsAre("zip/bad-crc"));
}

TEST_F(Zip, Z9_ExtraFieldsMayDifferAndHoldJunk) {
  zip_[kManifest].local.extras = std::string(41, '\xff');
  zip_[kManifest].central.extras = pack(U16{1}, U16{999}) + "junk";
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Zip, Z10_ABadLocalHeaderCostsOnlyItsEntry) {
  zip_[kAsset].local.name = "assets/other.txt";
  EXPECT_THAT(same(), ElementsAre("zip/bad-local-header! shadowed", "gap broken-entry"));
  EXPECT_FALSE(open()->read(kAsset));

  std::string bytes = clean_app();
  bytes[bytes.find("classes.dex") - 29] = 'X';
  const auto package = open_app(bytes);
  EXPECT_THAT(names_of(must(package->code())), ElementsAre("classes2.dex"));
  EXPECT_THAT(oddities(*package), Contains("gap broken-entry!"));
}

TEST_F(Zip, Z11_BothOfTwoEqualNamesAreKept) {
  const std::string second = zip_["classes2.dex"].content;
  zip_.members.emplace_back("classes.dex", second);
  EXPECT_THAT(same(), Contains("zip/duplicate-name! recovered"));
  const auto package = open();
  EXPECT_THAT(package->embedded(), ElementsAre("classes.dex#2"));
  EXPECT_EQ(as_text(must(package->read("classes.dex#2")).bytes()), second);
}

TEST_F(Zip, Z12_InvalidNamesAreEscapedAndStayReadable) {
  zip_.put("a\xff", "latin");
  EXPECT_THAT(same(), ElementsAre("zip/invalid-name recovered"));
  const auto package = open();
  EXPECT_EQ(package->files().back().name(), "a\\xff");
  EXPECT_EQ(as_text(must(package->read("a\\xff")).bytes()), "latin");
  zip_.put(std::string("classes.dex\0x", 13), "nul");
  EXPECT_THAT(same(), ElementsAre("zip/invalid-name! recovered"));
}

TEST_F(Zip, Z13_NamesAreNotPaths) {
  zip_.put("classes.dex/x", "a");
  zip_.put("../classes3.dex.txt", "b");
  zip_.put(std::string(65535, 'n'), "c");
  EXPECT_THAT(same(), ElementsAre("zip/file-as-folder!", "zip/long-name", "zip/path-traversal!"));
}

TEST_F(Zip, Z14_TheEndRecordIsFoundPastTrailingBytesAndDecoys) {
  EXPECT_THAT(same_app(clean_app() + std::string(100'000, 'x')),
              ElementsAre("zip/trailing-bytes recovered"));
  zip_.comment = std::string(65535, 'c');
  EXPECT_THAT(same(), IsEmpty());
  zip_.comment = "PK\5\6" + std::string(18, '\0');
  EXPECT_THAT(same(), ElementsAre("zip/false-end-record! recovered"));
}

TEST_F(Zip, Z14_OfTwoGoodEndRecordsTheLastCounts) {
  zip_.prefix = ZipFile{{{kManifest, "decoy"}}}.bytes();
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Zip, Z15_DiskNumbersAreUnchecked) {
  std::string bytes = clean_app();
  poke<U32>(bytes, bytes.size() - 18, 0x12345678);
  EXPECT_THAT(same_app(bytes), ElementsAre("zip/disk-numbers!"));
}

TEST_F(Zip, Z15_RecordsPastTheCountAreShadowed) {
  zip_.count = zip_.members.size();
  zip_.put("classes3.dex", zip_["classes.dex"].content);
  EXPECT_THAT(same(), Contains("zip/entry-count! shadowed"));
  EXPECT_EQ(open()->files().back().view(), pb::shadowed);
  EXPECT_THAT(open()->embedded(), ElementsAre("classes3.dex"));
}

TEST_F(Zip, Z15_ACountOfZeroOrTooManyIsRecovered) {
  for (const U64 count : {0, 60'000}) {
    zip_.count = count;
    EXPECT_THAT(same(), ElementsAre("zip/entry-count! recovered"));
  }
}

TEST_F(Zip, Z16_BytesBeforeTheArchiveAreSkipped) {
  EXPECT_THAT(same_app("junk" + clean_app()), ElementsAre("zip/prefix! recovered"));
  zip_.prefix = "junk";
  EXPECT_THAT(same(), ElementsAre("zip/prefix! recovered"));
}

TEST_F(Zip, Z16_ADexBeforeTheArchiveIsEmbeddedCode) {
  zip_.prefix = zip_["classes2.dex"].content;
  EXPECT_THAT(same(), ElementsAre("zip/prefix! recovered"));
  const auto package = open();
  const auto child = must(apk::open_embedded(*package, package->embedded().at(0)));
  EXPECT_EQ(as_text(must(child->code()).at(0).content.bytes()), zip_.prefix);
}

TEST_F(Zip, Z17_Zip64IsRead) {
  zip_.zip64 = true;
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Zip, Z18_GapsAreAllowedAndOverlapsNoted) {
  zip_[kAsset].data += std::string(100, 'g');
  EXPECT_THAT(same(), IsEmpty());
  zip_[kManifest].in_both_headers([](ZipHeader& h) { h.compressed_size += 50; });
  EXPECT_THAT(same(), ElementsAre("zip/overlap!"));
}

TEST_F(Zip, Z18_AnEntryCannotReachPastTheFile) {
  store(kAsset).in_both_headers([](ZipHeader& h) { h.size = h.compressed_size = 1 << 20; });
  EXPECT_THAT(same(), ElementsAre("zip/out-of-bounds! recovered"));
  EXPECT_LT(must(open()->read(kAsset)).size(), zip_.bytes().size());
}

TEST_F(Zip, Z19_InflatingStopsAtTheDeclaredSizeOrTheStreamsEnd) {
  const std::string dex = zip_["classes.dex"].content;
  zip_.put("classes.dex", dex + "surplus").in_both_headers([&](ZipHeader& h) {
    h.size = dex.size();
  });
  EXPECT_THAT(same(), ElementsAre("zip/false-size! recovered"));
  zip_.put("classes.dex", dex).in_both_headers([](ZipHeader& h) { h.size = 500 << 20; });
  EXPECT_THAT(same(), ElementsAre("zip/false-size! recovered"));
}

TEST_F(Zip, ABombInPlaceOfCodeIsRefused) {
  zip_["classes.dex"] = Member::padded("classes.dex", "", 900);
  EXPECT_THAT(open()->code().error().message, HasSubstr("classes.dex: it is a decompression bomb"));
  zip_["classes.dex"] = Member::padded("classes.dex", "", 1025);
  EXPECT_THAT(open()->code().error().message, HasSubstr("limit of 1 GiB"));
}

TEST_F(Zip, PaddingDoesNotHideCodeOrTheManifest) {
  for (const char* name : {"classes.dex", kManifest}) {
    zip_[name] = Member::padded(name, zip_[name].content, 1500);
    EXPECT_THAT(same(), ElementsAre("zip/padded-entry!"));
  }
}

TEST_F(Zip, ManySmallBombsSpendOneBudget) {
  for (int i = 3; i < 9; ++i) {
    zip_.members.push_back(Member::padded(fmt::format("classes{}.dex", i), "", 60));
  }
  EXPECT_THAT(open()->code().error().message, HasSubstr("unpacks to more than its limit"));
}

TEST_F(Zip, AnEmbeddedBombIsAMajorGap) {
  zip_.members.push_back(Member::padded("assets/a", clean_app(), 900));
  EXPECT_THAT(same(), ElementsAre("gap limit!"));
}

TEST_F(Zip, EmbeddedAppsSpendTheirParentsBudgetAndRereadingIsFree) {
  zip_.put("assets/inner", clean_app());
  const auto package = open();
  const auto child = must(apk::open_embedded(*package, "assets/inner"));
  for (U64 size = kMaxAppBytes; size > 0; size /= 2) package->budget()->spend(size);
  EXPECT_FALSE(child->code());
  EXPECT_TRUE(package->read("assets/inner"));
}

TEST_F(Zip, ACountPastTheLimitIsRefused) {
  zip_.zip64 = true;
  zip_.count = kMaxEntries + 1;
  const apk::Foreign foreign = open_foreign(zip_.bytes());
  EXPECT_TRUE(foreign.broken);
  EXPECT_THAT(foreign.description, HasSubstr("more than 1000000 entries"));
}

TEST_F(Zip, AFeedOfOverlappingEntriesIsRefused) {
  ZipFile feed;
  for (int i = 0; i < 10; ++i) {
    EXPECT_TRUE(i == 0 || std::holds_alternative<apk::IsFeed>(open_bytes(feed.bytes())));
    feed.put(std::to_string(i), "text").in_both_headers([](ZipHeader& h) {
      h.compressed_size += 20;
    });
  }
  EXPECT_THAT(open_foreign(feed.bytes()).description, HasSubstr("overlap"));
}

TEST_F(Zip, EveryTruncationIsCalledThat) {
  zip_.put("assets/inner", clean_app(), false);
  const std::string whole = zip_.bytes();
  for (std::size_t size = 4; size < whole.size(); size += 7) {
    // Cut just after the stored app, the file is that app with bytes before it.
    if (whole.substr(0, size).ends_with(clean_app())) continue;
    const apk::Foreign foreign = open_foreign(whole.substr(0, size));
    ASSERT_TRUE(foreign.broken);
    ASSERT_THAT(foreign.description, HasSubstr("truncated"));
  }
}

TEST_F(Zip, DamageToOneEntryNeverCostsTheCode) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    ZipFile damaged = zip_;
    const char* name = round % 2 == 0 ? kManifest : "resources.arsc";
    std::string content = damaged[name].content;
    for (int i = 0; i < 4; ++i) content[random() % content.size()] = static_cast<char>(random());
    damaged.put(name, content, false);
    const auto package = open_app(damaged.bytes());
    oddities(*package);
    ASSERT_THAT(names_of(must(package->code())), ElementsAre("classes.dex", "classes2.dex"));
    ASSERT_TRUE(pb::App().ParseFromString(package->app().SerializeAsString()));
  }
}

}  // namespace
}  // namespace tripod::test
