// Which code loads (D4, D11, D12), containers (C1 to C6 of docs/report.md), feeds and foreign
// files.
#include "apk/editing.h"
#include "base/file.h"
#include "base/process.h"

namespace tripod::test {
namespace {

using std::string_literals::operator""s;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string dex() { return ZipFile::parse(clean_app())["classes2.dex"].content; }

std::string zip_of(std::vector<Member> members) { return ZipFile{std::move(members)}.bytes(); }

bool is_feed(const std::string& bytes) {
  return std::holds_alternative<apk::IsFeed>(open_bytes(bytes));
}

std::string small_app(const std::string& attributes, const std::string& elements = "") {
  return build_app(
      {{kManifest,
        fmt::format(
            R"(<manifest xmlns:android="http://schemas.android.com/apk/res/android" {}>{}</manifest>)",
            attributes, elements)}});
}

std::string config_split() {
  return small_app(R"(package="app.test" split="config.de" android:versionCode="7")");
}

std::string feature_split() {
  ZipFile zip =
      ZipFile::parse(small_app(R"(package="app.test" split="extra" android:versionCode="7")", R"(
    <uses-permission android:name="android.permission.SEND_SMS"/>
    <application><service android:name=".Extra"/></application>)"));
  zip.put("classes.dex", dex());
  zip.put("lib/x86/libextra.so", "\177ELF");
  return zip.bytes();
}

// Expects `bytes` to be the clean app and its German split.
void expect_set(const std::string& bytes) {
  const auto package = open_app(bytes);
  EXPECT_EQ(package->format(), pb::Sample::split_set);
  pb::App expected = open_app(clean_app())->app();
  expected.add_splits("config.de");
  EXPECT_EQ(package->app().DebugString(), expected.DebugString());
  EXPECT_EQ(must(package->code()).size(), 2U);
  EXPECT_THAT(package->embedded(), IsEmpty());
  EXPECT_THAT(oddities(*package), IsEmpty());
}

TEST(Code, D4_TheChainGoesByNumberAndStopsAtAGap) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("classes.dex", zip["classes.dex"].content);
  for (const char* name : {"classes1.dex", "classes03.dex", "classes4.dex"}) zip.put(name, dex());
  EXPECT_THAT(same_app(zip.bytes()), ElementsAre("file/dex-outside-chain shadowed"));
  EXPECT_THAT(open_app(zip.bytes())->embedded(),
              ElementsAre("classes1.dex", "classes03.dex", "classes4.dex"));
}

TEST(Code, D4_ABrokenLaterFileKeepsTheOthers) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("classes3.dex", dex()).data.replace(0, 4, "\xff\xff\xff\xff");
  EXPECT_THAT(same_app(zip.bytes()), ElementsAre("gap broken-entry!"));
}

TEST(Code, D11_EmbeddedCodeIsFoundByContent) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("lib/x86/liba.so", dex());
  zip.put("assets/a.png", clean_app());
  zip.put("assets/words.dex", "not code");
  zip.put("assets/pictures.zip", zip_of({{"a.gif", "GIF89a"}}));
  EXPECT_THAT(same_app(zip.bytes()),
              ElementsAre("file/disguised-dex shadowed", "file/not-dex shadowed"));
  const auto package = open_app(zip.bytes());
  EXPECT_THAT(package->embedded(), ElementsAre("lib/x86/liba.so", "assets/a.png"));
  EXPECT_EQ(must(apk::open_embedded(*package, "lib/x86/liba.so"))->format(), pb::Sample::dex);
  EXPECT_EQ(must(apk::open_embedded(*package, "assets/a.png"))->app().package(), "app.test");
}

TEST(Code, D11_AnAppInsideAPlainArchiveIsReached) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("assets/data", zip_of({{"inner", clean_app()}}));
  const auto package = open_app(zip.bytes());
  const auto wrapper = must(apk::open_embedded(*package, package->embedded().at(0)));
  EXPECT_THAT(wrapper->embedded(), ElementsAre("inner"));
}

TEST(Code, D12_StoredCodeIsBorrowedAtAnyAlignment) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("classes.dex", zip["classes.dex"].content, false);
  const std::string bytes = "x" + zip.bytes();
  const auto package = std::get<0>(apk::open(Buffer::borrow(as_bytes(bytes))));
  EXPECT_EQ(as_text(must(package->code()).at(0).content.bytes()).data(),
            &bytes[bytes.find("dex\n0")]);
}

TEST(Code, D12_AnAppMayHaveNoCode) {
  const auto package = open_app(small_app(R"(package="app.test")"));
  EXPECT_THAT(must(package->code()), IsEmpty());
  EXPECT_THAT(oddities(*package), IsEmpty());
}

TEST(Container, FilesAreTypedByContent) {
  std::vector<std::string> files;
  for (const auto& file : open_app(clean_app())->files())
    files.push_back(file.name() + " " + file.type());
  EXPECT_THAT(files, testing::IsSupersetOf({"AndroidManifest.xml xml", "assets/note.txt text",
                                            "classes.dex dex", "resources.arsc resources"}));
}

TEST(Container, ABareDexAndAJarHaveCodeAndNoManifest) {
  for (const auto& [bytes, format] :
       {std::pair(dex(), pb::Sample::dex),
        std::pair(zip_of({{"classes.dex", dex()}}), pb::Sample::jar)}) {
    const auto package = open_app(bytes);
    EXPECT_EQ(package->format(), format);
    EXPECT_EQ(package->app().package(), "");
    EXPECT_EQ(as_text(must(package->code()).at(0).content.bytes()), dex());
    EXPECT_THAT(oddities(*package), IsEmpty());
  }
}

TEST(Container, C1_SplitsAddComponentsAndCodeButNoPermissions) {
  const auto package = open_app(zip_of({{"a.apk", feature_split()}, {"z.apk", clean_app()}}));
  const pb::App& app = package->app();
  EXPECT_THAT(app.permissions(),
              ElementsAre("android.permission.CAMERA", "android.permission.INTERNET"));
  EXPECT_EQ(app.shadowed_elements().at(0).name(), "android.permission.SEND_SMS");
  EXPECT_EQ(app.components().rbegin()->name(), "app.test.Extra");
  EXPECT_EQ(app.components().rbegin()->split(), "extra");
  EXPECT_THAT(names_of(must(package->code())),
              ElementsAre("z.apk!/classes.dex", "z.apk!/classes2.dex", "a.apk!/classes.dex"));
  EXPECT_EQ(package->files().back().type(), "elf");
  EXPECT_EQ(must(package->read("a.apk!/lib/x86/libextra.so")).size(), 4U);
}

TEST(Container, C1_SplitsWithoutTheirBaseAreIncomplete) {
  EXPECT_THAT(oddities(*open_app(feature_split())), ElementsAre("gap missing-base!"));
  EXPECT_THAT(oddities(*open_app(zip_of({{"a", feature_split()}, {"b", config_split()}}))),
              ElementsAre("gap missing-base!"));
}

TEST(Container, C1_ABaseThatNeedsItsSplitsSaysSo) {
  const std::string base =
      small_app(R"(package="app.test")", R"(<application android:isSplitRequired="true"/>)");
  EXPECT_THAT(oddities(*open_app(base)), ElementsAre("gap missing-splits"));
  EXPECT_THAT(oddities(*open_app(zip_of({{"a", base}, {"b", config_split()}}))), IsEmpty());
}

TEST(Container, C2_AnXapksBaseIsFoundFromTheManifests) {
  const Member lying("manifest.json",
                     R"({"xapk_version":2,"split_apks":[{"file":"config.de.apk","id":"base"}]})");
  expect_set(zip_of({lying,
                     {"config.de.apk", config_split(), false},
                     {"app.test.apk", clean_app(), false},
                     {"Android/obb/main.7.app.test.obb", zip_of({{"level", "data"}})}}));
  EXPECT_THAT(same_app(zip_of({lying, {"app.test.apk", clean_app()}})), IsEmpty());
}

TEST(Container, C3_AnApksHoldsItsApksAtAnyDepth) {
  expect_set(zip_of({{"a/b/base.apk", clean_app()}, {"a/split_config.de.apk", config_split()}}));
}

TEST(Container, C3_BundletoolsVariantsAreOneApp) {
  ZipFile set{{{"toc.pb", ""},
               {"standalones/standalone-x86.apk", clean_app()},
               {"splits/base-de.apk", config_split()},
               {"splits/base-master.apk", clean_app()},
               {"splits/base-master_2.apk", clean_app()}}};
  expect_set(set.bytes());
  ZipFile variant = ZipFile::parse(clean_app());
  variant.put("classes3.dex", dex() + "more");
  set.put("standalones/standalone-x86.apk", variant.bytes());
  EXPECT_THAT(open_app(set.bytes())->embedded(), ElementsAre("standalones/standalone-x86.apk"));
}

TEST(Container, C4_APlainApkmIsReadAndAnEncryptedOneNamed) {
  expect_set(zip_of({{"info.json", R"({"apkm_version":5})"},
                     {"icon.png", "\x89PNG"},
                     {"base.apk", clean_app()},
                     {"split_config.de.apk", config_split()}}));
  const std::string encrypted =
      pack(U8{1}, U8{2}, U64{4}, U64{32 << 20}, U64{65536}) + std::string(99, '\x9c');
  EXPECT_THAT(open_foreign(encrypted).description, HasSubstr("APKM"));
}

TEST(Container, C5_ABundleIsTheSameApp) {
  const std::string bundle = repack("bundle");
  EXPECT_THAT(same_app(bundle), IsEmpty());
  const auto package = open_app(bundle);
  EXPECT_EQ(package->format(), pb::Sample::aab);
  const apk::LayoutFacts expected = open_app(clean_app())->layouts();
  EXPECT_EQ(package->layouts().click_handlers, expected.click_handlers);
  EXPECT_EQ(package->layouts().classes, expected.classes);
  EXPECT_EQ(package->layouts().password_ids, expected.password_ids);
}

TEST(Container, C5_ABundlesModulesAreMergedAndFailAlone) {
  ZipFile feature = ZipFile::parse(repack("bundle", {}, feature_split()));
  ZipFile bundle = ZipFile::parse(repack("bundle"));
  const std::string name = "extra/manifest/AndroidManifest.xml";
  bundle.members.insert(bundle.members.begin(),
                        {{name, feature["base/manifest/AndroidManifest.xml"].content},
                         {"extra/dex/classes.dex", dex()}});
  const auto package = open_app(bundle.bytes());
  EXPECT_EQ(package->app().components().rbegin()->split(), "extra");
  EXPECT_THAT(
      names_of(must(package->code())),
      ElementsAre("base/dex/classes.dex", "base/dex/classes2.dex", "extra/dex/classes.dex"));
  bundle.put(name, "\xff\xff");
  EXPECT_EQ(open_app(bundle.bytes())->app().package(), "app.test");
  EXPECT_THAT(oddities(*open_app(bundle.bytes())), ElementsAre("gap broken-manifest!"));
}

TEST(Container, C5_ParsingProtobufSpendsTheBudget) {
  const auto package =
      open_app(ZipFile{{Member::padded("base/manifest/AndroidManifest.xml", "", 30)}}.bytes());
  EXPECT_THAT(oddities(*package), ElementsAre("gap broken-manifest!"));
  EXPECT_THAT(package->notes().gaps().at(0).reason(), HasSubstr("more than its limit"));
}

TEST(Container, C6_ReallyEncryptedEntriesMakeAFeed) {
  const TempDir dir;
  ZipFile app = ZipFile::parse(clean_app());
  must(write_file(dir.path() / kManifest, app[kManifest].content));
  must(write_file(dir.path() / "classes.dex", dex()));
  must(wait_for(must(spawn({"zip", "-qj", "-P", "infected", dir.path() / "locked.zip",
                            dir.path() / kManifest, dir.path() / "classes.dex"}))));
  const std::string locked = must(read_file(dir.path() / "locked.zip"));
  EXPECT_TRUE(is_feed(locked));

  app.put("assets/locked", locked);
  EXPECT_THAT(oddities(*open_app(app.bytes())), Contains("gap unread-archive"));
}

TEST(Container, SeveralAppsOrVersionsAreAFeed) {
  const Member app("a.apk", clean_app());
  const Member split("b.apk", config_split());
  EXPECT_TRUE(is_feed(zip_of({app})));
  EXPECT_TRUE(is_feed(zip_of({app, {"info.json", "{}"}})));
  EXPECT_TRUE(is_feed(zip_of({app, {"again.apk", clean_app()}})));
  EXPECT_TRUE(is_feed(zip_of({app, {"c", small_app(R"(package="app.other" split="s")")}})));
  EXPECT_TRUE(is_feed(
      zip_of({app, {"c", small_app(R"(package="app.test" split="s" android:versionCode="8")")}})));
  EXPECT_TRUE(is_feed(zip_of({app, split, {"c", dex()}})));
  EXPECT_TRUE(is_feed(zip_of({app, {"classes.dex", dex()}})));
  EXPECT_TRUE(is_feed(zip_of({{"a.exe", "MZ"}})));
}

TEST(Container, ForeignFilesAreNamed) {
  const std::vector<std::tuple<std::string, const char*, bool>> cases = {
      {"", "empty file", true},
      {"\n<!DOCTYPE html><title>404</title>", "HTML error page", true},
      {R"({"query_status": "file_not_found"})", "JSON error page", true},
      {R"(<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>)", "XML error page", true},
      {zip_of({}), "empty ZIP", true},
      {zip_of({{kManifest, "\1\2\3"}}), "damaged APK", true},
      {"MZ\x90\0"s, "Windows program", false},
      {"MZ\x90\0"s + zip_of({{"setup.ini", "x"}}), "Windows program", false},
      {"\177ELF\2\1", "ELF", false},
      {"\x1f\x8b\x08", "gzip", false},
      {"name" + std::string(253, '\0') + "ustar", "tar", false},
      {"plain words", "text", false},
      {"\1\xfe\3", "unknown type", false},
      {zip_of({{"[Content_Types].xml", "<Types/>"}}), "Office document", false},
      {zip_of({{"Payload/A.app/Info.plist", ""}}), "iOS", false},
      {zip_of({{kManifest, "<manifest/>"}, {"classes.jar", ""}}), "AAR", false},
      {zip_of({{"META-INF/MANIFEST.MF", ""}, {"A.class", ""}}), "Java archive", false},
  };
  for (const auto& [bytes, words, broken] : cases) {
    const apk::Foreign foreign = open_foreign(bytes);
    EXPECT_THAT(foreign.description, HasSubstr(words));
    EXPECT_EQ(foreign.broken, broken) << words;
  }
}

}  // namespace
}  // namespace tripod::test
