#include "rules/catalogue.h"

#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "rules/fields.h"
#include "rules/lint.h"
#include "rules/patterns.h"
#include "rules/yaml_files.h"
#include "support/message.h"

namespace tripod::rules {
namespace {

using test::fields;
using test::must;

// Columns: class, kind, superclass, interfaces, instance methods.
using ApiTable = std::map<std::string, std::vector<std::string>>;

bool declares(const ApiTable& table, const std::string& type, const std::string& method) {
  const auto found = table.find(type);
  if (found == table.end()) return false;
  const auto& row = found->second;
  return std::ranges::count(fields(row[4], ','), method) > 0 ||
         std::ranges::any_of(fields(row[2] + "," + row[3], ','),
                             [&](const auto& super) { return declares(table, super, method); });
}

TEST(Catalogue, EveryCapabilityPassesTheLintAndHasItsOwnId) {
  std::set<std::string> ids;
  for (const auto& path : must(yaml_files("configs", "android/catalogue"))) {
    pb::Catalogue file;
    must(read_yaml_file(path, file));
    for (const pb::Capability& capability : file.capabilities()) {
      EXPECT_NO_THROW(must(lint(capability))) << capability.id();
      EXPECT_TRUE(ids.insert(capability.id()).second) << capability.id();
    }
  }
  const Catalogue loaded = must(Catalogue::load());
  for (const auto& [id, capability] : loaded.by_id()) {
    EXPECT_NO_THROW(must(lint(capability))) << id;
    EXPECT_NE(ids.contains(id), id.starts_with("native.")) << id;
    for (const std::string& fragment : capability.fragments())
      EXPECT_GE(fragment.size(), 7U) << fragment;
  }
}

TEST(Catalogue, NamesOnlyClassesAndMethodsThatAndroidHas) {
  const auto data = test::test_data();
  if (!data) GTEST_SKIP() << "set TRIPOD_TEST_DATA to check against the table of API 37";
  ApiTable table;
  std::ifstream file(*data / "data/android-api-37.tsv");
  for (std::string line; std::getline(file, line);) {
    auto row = fields(line, '\t');
    row.resize(5);
    table[row[0]] = row;
  }
  // The table lists instance methods only, and lacks JobScheduler.enqueue of API 26.
  const auto statics = fields(
      "<init> createFromPdu getMessagesFromIntent getLastOutgoingCall query getSerial "
      "rebootWipeUserData putInt putString setProcessDefaultNetwork v d i w e wtf println write "
      "newOutputStream newBufferedWriter walk walkFileTree list newDirectoryStream delete "
      "deleteIfExists getExternalStorageDirectory getExternalStoragePublicDirectory execv execve "
      "loadDex load loadLibrary isDebuggerConnected forName getInstance newPlainText obtain "
      "decode move getContentUri fromSocket addResultsToIntent sleep enqueue sendto",
      ' ');
  const Catalogue catalogue = must(Catalogue::load());
  for (const auto& [id, capability] : catalogue.by_id()) {
    for (const auto* members : {&capability.methods(), &capability.fields()}) {
      for (const std::string& member : *members) {
        ASSERT_THAT(member, testing::MatchesRegex("L[A-Za-z0-9/$]+;->.+"));
        const std::string type = member.substr(1, member.find(';') - 1);
        const std::string name = fields(member.substr(member.find("->") + 2), '(')[0];
        if (!type.starts_with("android/") && !type.starts_with("java/") &&
            !type.starts_with("dalvik/") && !type.starts_with("javax/crypto/")) {
          continue;
        }
        EXPECT_TRUE(table.contains(type)) << member;
        EXPECT_TRUE(members == &capability.fields() || declares(table, type, name) ||
                    std::ranges::count(statics, name) > 0)
            << member;
      }
    }
  }
}

TEST(Catalogue, PatternsTellTheirStringsFromOrdinaryOnes) {
  const Catalogue catalogue = must(Catalogue::load());
  const auto telling = [&](const std::string& text) {
    std::string ids;
    for (const auto& [id, capability] : catalogue.by_id()) {
      for (const std::string& pattern : capability.patterns()) {
        must(check_pattern(pattern));
        if (Patterns().found(pattern, text)) ids += id;
      }
    }
    return ids;
  };
  EXPECT_EQ(telling("/system/xbin/su"), "root.shell");
  EXPECT_EQ(telling("mount -o rw,remount /system"), "root.tamper");
  EXPECT_EQ(telling("tel:*21*5550100#"), "phone.forwarding");
  EXPECT_EQ(telling("uk.example.mobilebanking"), "apps.finance");
  EXPECT_EQ(telling("Your files are encrypted!\nSend Bitcoin."), "ransom.note");
  for (const char* text : {"summary", "Your files are encrypted at rest.", "rpm install", "bank",
                           "amount", "0x00", "com.android.settings"}) {
    EXPECT_EQ(telling(text), "") << text;
  }
}

}  // namespace
}  // namespace tripod::rules
