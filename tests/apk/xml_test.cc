// How Android reads binary XML (X) and string pools (P).
#include <algorithm>

#include "apk/chunk.h"
#include "apk/editing.h"

namespace tripod::test {
namespace {

using apk::Chunk;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr U32 kNone = 0xffffffff;
// Offsets in an element's body, and in one of its attributes.
constexpr std::size_t kAttributeStart = 8, kAttributeStride = 10, kAttributeCount = 12,
                      kAttributes = 20;
constexpr std::size_t kUri = 0, kName = 4, kRaw = 8, kData = 16, kAttributeSize = 20;

pb::App app_of(const std::string& elements) {
  return open_app(build_app({{kManifest, manifest(elements)}}))->app();
}

class Xml : public testing::Test {
 protected:
  std::string bytes() {
    root_.set_children(nodes_);
    return with_manifest(root_.bytes());
  }
  std::string with_manifest(const std::string& content) {
    zip_.put(kManifest, content);
    return zip_.bytes();
  }
  std::vector<std::string> same() { return same_app(bytes()); }

  U32 index_of(const std::string& text) {
    return std::ranges::find(strings_, text) - strings_.begin();
  }

  // Re-encodes the pool, with the string `text` encoded as `replacement`.
  void set_pool(bool as_utf8, const std::string& text = "?", const std::string& replacement = "") {
    std::vector<std::string> encoded;
    encoded.reserve(strings_.size());
    for (const std::string& each : strings_) {
      encoded.push_back(each == text ? replacement : as_utf8 ? utf8(each) : utf16(each));
    }
    pool() = RawChunk::pool(encoded, as_utf8);
  }

  U32 add_string(const std::string& text) {
    strings_.push_back(text);
    set_pool(false);
    return strings_.size() - 1;
  }

  RawChunk& pool() { return nodes_[0]; }

  std::vector<RawChunk>::iterator tag(const std::string& name, U16 type = Chunk::kStartElement) {
    return std::ranges::find_if(nodes_, [&](const RawChunk& node) {
      return node.type == type && peek<U32>(node.body, 4) == index_of(name);
    });
  }

  // A copy of the first permission's two nodes, asking for SEND_SMS.
  std::vector<RawChunk> decoy_permission() {
    const U32 name = add_string("android.permission.SEND_SMS");
    std::vector<RawChunk> copy(tag("uses-permission"), tag("uses-permission") + 2);
    poke<U32>(copy[0].body, kAttributes + kRaw, name);
    poke<U32>(copy[0].body, kAttributes + kData, name);
    return copy;
  }

  ZipFile zip_ = ZipFile::parse(clean_app());
  RawChunk root_ = RawChunk::parse(zip_[kManifest].content);
  std::vector<RawChunk> nodes_ = root_.children();
  std::vector<std::string> strings_ = nodes_[0].strings();
};

TEST_F(Xml, TheManifestIsReadWithReferencesAndDefaults) {
  const auto package = open_app(clean_app());
  pb::App app = package->app();
  std::vector<std::string> components;
  for (const pb::Component& component : app.components())
    components.push_back(component.ShortDebugString());
  app.clear_components();
  EXPECT_EQ(
      app.ShortDebugString(),
      R"(package: "app.test" label: "Formats" version_code: 7 version_name: "1.7" min_sdk: 24 )"
      R"(target_sdk: 30 permissions: "android.permission.CAMERA" )"
      R"(permissions: "android.permission.INTERNET" defined_permissions: "app.test.OWN" )"
      R"(features: "android.hardware.camera" application_class: "app.test.App" debuggable: true )"
      R"(meta_data { name: "server" value: "https://server.invalid/" })");
  EXPECT_THAT(
      components,
      ElementsAre(
          R"(kind: activity name: "app.test.Main" exported: true enabled: true filters { )"
          R"(actions: "android.intent.action.VIEW" categories: "android.intent.category.DEFAULT" )"
          R"(schemes: "https" hosts: "app.invalid" mime_types: "text/plain" priority: 5 })",
          R"(kind: activity_alias name: "app.test.Alias" target: "app.test.Main")",
          R"(kind: service name: "other.Worker" exported: true enabled: true process: ":work")",
          R"(kind: receiver name: "app.test.Admin" enabled: true )"
          R"(permission: "android.permission.BIND_DEVICE_ADMIN" meta_data { )"
          R"(name: "android.app.device_admin" value: "res/xml/admin.xml" xml: "<device-admin>\n)"
          R"(  <uses-policies>\n    <wipe-data/>\n  </uses-policies>\n</device-admin>\n" })",
          R"(kind: provider name: "app.test.Data" enabled: true authorities: "app.test.a" )"
          R"(authorities: "app.test.b")"));
}

TEST_F(Xml, ComponentsInheritFromTheApplicationAndOldProvidersAreExported) {
  const pb::App app = app_of(R"(
    <application android:enabled="false" android:permission="a.P" android:process="a.p">
      <provider android:name=".P" android:authorities="a" android:enabled="true"/>
    </application>
    <instrumentation android:name=".Runner" android:targetPackage="app.other"/>)");
  EXPECT_EQ(app.target_sdk(), 1U);
  EXPECT_EQ(app.components(0).target(), "app.other");
  EXPECT_EQ(
      app.components(1).ShortDebugString(),
      R"(kind: provider name: "app.test.P" exported: true permission: "a.P" process: "a.p" authorities: "a")");
}

TEST_F(Xml, X1_TheRootTypeIsNotTested) {
  root_.type = 0;
  EXPECT_THAT(same(), ElementsAre("xml/root-type!"));
}

TEST_F(Xml, X2_TheRootsSizesAreHonoured) {
  std::string content = root_.bytes();
  EXPECT_THAT(same_app(with_manifest(content + "junk")), ElementsAre("xml/root-size"));
  poke<U32>(content, 4, 1 << 30);
  EXPECT_THAT(same_app(with_manifest(content)), ElementsAre("xml/root-size! recovered"));
  root_.header = "padding!";
  EXPECT_THAT(same(), ElementsAre("xml/root-size!"));
}

TEST_F(Xml, X3_ANodesBodyStartsAfterItsDeclaredHeader) {
  tag("uses-permission")->header += "padding!";
  tag("activity")->body += "tail";
  EXPECT_THAT(same(), ElementsAre("xml/node-size!"));
}

TEST_F(Xml, X3_AChunkThatDoesNotFitKeepsWhatCameBefore) {
  std::string content = root_.bytes();
  poke<U32>(content, content.find(tag("provider")->bytes()) + 4, 1 << 30);
  const auto package = open_app(with_manifest(content));
  EXPECT_EQ(package->app().components_size(), 4);
  EXPECT_THAT(oddities(*package), ElementsAre("gap broken-xml!"));
}

TEST_F(Xml, X4_UnknownChunksAreSkipped) {
  nodes_.insert(tag("application"), {0x7777, "8 bytes!", "body"});
  nodes_.insert(nodes_.begin(), {0x7777, "", ""});
  EXPECT_THAT(same(), ElementsAre("xml/unknown-chunk!"));
}

TEST_F(Xml, X5_TheLastPoolAndMapBeforeTheFirstNodeWin) {
  const RawChunk decoy = RawChunk::pool({utf16("decoy")}, false);
  nodes_.insert(tag("application"), decoy);
  nodes_.insert(nodes_.begin(), {decoy, {Chunk::kResourceMap, "", pack(U32{1})}});
  EXPECT_THAT(same(), ElementsAre("xml/repeated-table!", "xml/unknown-chunk!"));
}

TEST_F(Xml, X6_AttributesLieAtTheDeclaredStartAndStride) {
  for (RawChunk& node : nodes_) {
    if (node.type != Chunk::kStartElement) continue;
    for (std::size_t at = node.body.size(); at >= kAttributes; at -= kAttributeSize)
      node.body.insert(at, "junk");
    poke<U16>(node.body, kAttributeStart, 24);
    poke<U16>(node.body, kAttributeStride, 24);
  }
  EXPECT_THAT(same(), ElementsAre("xml/attribute-layout!"));
}

TEST_F(Xml, X6_ALyingAttributeCountIsBounded) {
  poke<U16>(tag("uses-permission")->body, kAttributeCount, 0xffff);
  EXPECT_THAT(same(), ElementsAre("xml/attribute-layout! recovered"));
}

TEST_F(Xml, X7_AttributesMatchByIdAlone) {
  poke<U32>(tag("uses-permission")->body, kAttributes + kUri, kNone);
  set_pool(false, "name", utf16(""));
  EXPECT_THAT(same(), ElementsAre("manifest/attribute-name"));
  set_pool(false, "name", utf16("theme"));
  EXPECT_THAT(same(), ElementsAre("manifest/attribute-name!"));
}

TEST_F(Xml, X7_ANameWithoutItsIdIsShadowed) {
  auto decoy = decoy_permission();
  poke<U32>(decoy[0].body, kAttributes + kName, add_string("name"));
  nodes_.insert(tag("application"), decoy.begin(), decoy.end());
  EXPECT_THAT(same(), ElementsAre("manifest/attribute-id! shadowed"));
}

TEST_F(Xml, X8_TheFirstOfTwoAttributesWins) {
  const std::string second = decoy_permission()[0].body.substr(kAttributes, kAttributeSize);
  tag("uses-permission")->body.insert(kAttributes + kAttributeSize, second);
  poke<U16>(tag("uses-permission")->body, kAttributeCount, 3);
  EXPECT_THAT(same(), ElementsAre("manifest/attribute-order! shadowed"));
  EXPECT_EQ(open_app(bytes())->app().shadowed_elements().at(0).name(),
            "android.permission.SEND_SMS");
}

TEST_F(Xml, X8_AHighIdHidesLowerOnesAfterIt) {
  auto decoy = decoy_permission();
  std::string& body = decoy[0].body;
  std::rotate(body.begin() + kAttributes, body.begin() + kAttributes + kAttributeSize, body.end());
  nodes_.insert(tag("application"), decoy.begin(), decoy.end());
  EXPECT_THAT(same(), ElementsAre("manifest/attribute-order! shadowed"));
}

TEST_F(Xml, X9_TheTypedValueWinsOverTheSourceText) {
  const U32 decoy = add_string("android.permission.VIBRATE");
  poke<U32>(tag("uses-permission")->body, kAttributes + kRaw, decoy);
  EXPECT_THAT(same(), ElementsAre("manifest/raw-value!"));
  const auto package = open_app(bytes());
  package->app();
  EXPECT_THAT(package->notes().anomalies().at(0).detail(),
              testing::AllOf(HasSubstr("INTERNET"), HasSubstr("VIBRATE")));
}

TEST_F(Xml, X9_ThePackageIsFoundByNameAndReadAsSourceText) {
  std::string& body = tag("manifest")->body;
  std::size_t package = kAttributes;
  while (peek<U32>(body, package + kName) != index_of("package")) package += kAttributeSize;
  poke<U32>(body, package + kData, index_of("server"));
  EXPECT_THAT(same(), ElementsAre("manifest/raw-value!"));
}

TEST_F(Xml, X10_NoTextXmlIsEverBuilt) {
  const U32 illegal = add_string("\1<&>");
  poke<U32>(tag("activity", Chunk::kEndElement)->body, 4, illegal);
  std::erase_if(nodes_, [](const RawChunk& node) { return node.type == Chunk::kFirstNode; });
  EXPECT_THAT(same(), ElementsAre("xml/end-tag!"));
}

TEST_F(Xml, X11_AnUnknownElementHidesItsSubtree) {
  auto decoy = decoy_permission();
  auto wrapper = decoy;
  for (RawChunk& node : wrapper) poke<U32>(node.body, 4, index_of("server"));
  nodes_.insert(tag("application"), {wrapper[0], decoy[0], decoy[1], wrapper[1]});
  EXPECT_THAT(same(), ElementsAre("manifest/misplaced-element shadowed"));
  EXPECT_EQ(open_app(bytes())->app().shadowed_elements().at(0).name(),
            "android.permission.SEND_SMS");
}

TEST_F(Xml, X12_ASecondApplicationAddsOnlyPermissions) {
  std::vector<RawChunk> second(tag("application"), tag("application", Chunk::kEndElement) + 1);
  second.insert(second.begin() + 1, tag("uses-permission"), tag("uses-permission") + 2);
  nodes_.erase(tag("uses-permission"), tag("uses-permission") + 2);
  nodes_.insert(tag("manifest", Chunk::kEndElement), second.begin(), second.end());
  EXPECT_THAT(same(), ElementsAre("manifest/misplaced-element shadowed",
                                  "manifest/second-application shadowed"));
}

TEST_F(Xml, X13_WhatFollowsTheManifestIsIgnored) {
  const auto decoy = decoy_permission();
  nodes_.insert(nodes_.end(), decoy.begin(), decoy.end());
  EXPECT_THAT(same(), ElementsAre("xml/after-root! shadowed"));
}

TEST_F(Xml, X14_AllThreePermissionTagsCount) {
  for (const char* name : {"uses-permission-sdk-23", "uses-permission-sdk-m"}) {
    set_pool(false, "uses-permission", utf16(name));
    EXPECT_THAT(same(), IsEmpty());
  }
}

TEST_F(Xml, X15_ShortClassNamesGetThePackage) {
  for (const char* name : {"Main", "app.test.Main"}) {
    set_pool(false, ".Main", utf16(name));
    EXPECT_THAT(same(), IsEmpty());
  }
}

TEST_F(Xml, DeepNestingNeedsNoStackAndEndlessElementsAreCut) {
  auto wrapper = decoy_permission();
  for (RawChunk& node : wrapper) poke<U32>(node.body, 4, index_of("server"));
  poke<U16>(wrapper[0].body, kAttributeCount, 0);
  nodes_.insert(tag("application"), 50'000, wrapper[0]);
  nodes_.insert(tag("application"), 50'000, wrapper[1]);
  EXPECT_THAT(same(), IsEmpty());

  poke<U16>(wrapper[0].body, kAttributeCount, 0xffff);
  poke<U16>(wrapper[0].body, kAttributeStride, 0);
  nodes_.insert(tag("manifest", Chunk::kEndElement), 1000, wrapper[0]);
  EXPECT_THAT(same(), Contains("gap broken-xml!"));
}

TEST_F(Xml, AnUnreadableManifestKeepsTheCode) {
  const auto package = open_app(with_manifest("not a manifest"));
  EXPECT_THAT(oddities(*package), ElementsAre("gap broken-manifest!"));
  EXPECT_EQ(must(package->code()).size(), 2U);
}

using Pool = Xml;

TEST_F(Pool, P1_AnInflatedCountIsHarmless) {
  poke<U32>(pool().header, 0, strings_.size() + 100);
  EXPECT_THAT(same(), ElementsAre("pool/false-count!"));
  poke<U32>(pool().header, 0, kNone);
  EXPECT_THAT(same(), ElementsAre("pool/false-count! recovered"));
}

TEST_F(Pool, P2_AStylesOffsetWithoutStylesIsIgnored) {
  poke<U32>(pool().header, 16, 40);
  EXPECT_THAT(same(), ElementsAre("pool/styles-start"));
}

TEST_F(Pool, P3_ABadStringIsAbsent) {
  const U32 bad_offset = add_string("offset");
  const U32 unterminated = add_string("terminator");
  add_string("last");
  set_pool(false, "terminator", pack(U16{1}, U16{'a'}, U16{'b'}));
  poke<U32>(pool().body, 4 * bad_offset, 1 << 30);
  for (const U32 index : {bad_offset, unterminated, U32{9999}}) {
    poke<U32>(tag("uses-permission")->body, kAttributes + kRaw, index);
    EXPECT_THAT(same(), ElementsAre("pool/bad-string"));
  }
}

TEST_F(Pool, P3_AnUnterminatedPoolIsRecovered) {
  pool().body += "junk";
  EXPECT_THAT(same(), ElementsAre("pool/unterminated! recovered"));
}

TEST_F(Pool, P4_LongLengthsAreRead) {
  for (const std::size_t size : {200, 0x8005, 0x10005}) {
    const std::string text(size, 'x');
    for (const bool as_utf8 : {false, true}) {
      const RawChunk chunk = RawChunk::pool({as_utf8 ? utf8(text) : utf16(text)}, as_utf8);
      EXPECT_EQ(chunk.strings().at(0).size(), size);
    }
  }
  set_pool(true);
  EXPECT_THAT(same(), IsEmpty());
}

TEST_F(Pool, P5_SurrogatesAreJoinedInBothEncodings) {
  for (const bool as_utf8 : {false, true}) {
    set_pool(as_utf8, "server",
             as_utf8 ? utf8("\xed\xa0\xbd\xed\xb8\x80", 2)
                     : pack<U16, U16, U16, U16>(2, 0xd83d, 0xde00, 0));
    const auto package = open_app(bytes());
    EXPECT_EQ(package->app().meta_data(0).name(), "\U0001F600");
    EXPECT_THAT(oddities(*package), IsEmpty());
  }
}

TEST_F(Pool, P6_TheByteLengthWins) {
  set_pool(true, "app.test", utf8("app.test", 3));
  EXPECT_THAT(same(), ElementsAre("pool/false-length"));
}

TEST_F(Pool, OverlappingStringsCannotDecodeWithoutBound) {
  // Each unit is the length of a string that ends where all the others do.
  constexpr U16 kUnits = 20'000;
  std::vector<std::string> encoded;
  encoded.reserve(strings_.size() + kUnits + 1);
  for (const std::string& each : strings_) encoded.push_back(utf16(each));
  for (int left = kUnits; left >= 0; --left) encoded.push_back(pack<U16>(std::max(left - 1, 0)));
  auto decoy = decoy_permission();
  pool() = RawChunk::pool(encoded, false);
  for (U32 i = 0; i < 100; ++i) {
    poke<U32>(decoy[0].body, kAttributes + kData, strings_.size() + i);
    nodes_.insert(tag("manifest", Chunk::kEndElement), decoy.begin(), decoy.end());
  }
  EXPECT_THAT(oddities(*open_app(bytes())), Contains("gap limit!"));
}

}  // namespace
}  // namespace tripod::test
