// Feeds from end to end: libzip in the real confined child, the broker and the sample store.
#include "archive/feed.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <zip.h>

#include <cstring>
#include <random>

#include "base/process.h"
#include "extractor/broker.h"
#include "store/samples.h"
#include "support/fixtures.h"

namespace tripod::extractor {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

struct Input {
  std::string name;
  std::string content;
  zip_int32_t method = ZIP_CM_DEFLATE;
  zip_uint16_t cipher = ZIP_EM_NONE;
  std::string password = "infected";
};

// Offsets within an entry of the central directory.
constexpr std::size_t kMethod = 10;
constexpr std::size_t kCrc = 16;
constexpr std::size_t kStoredSize = 20;
constexpr std::size_t kSize = 24;
constexpr std::size_t kLocalOffset = 42;

template <class T>
std::string little_endian(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string noise(std::size_t size) {
  std::mt19937 random(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

class FeedTest : public testing::Test {
 protected:
  void pack(const std::vector<Input>& inputs) {
    zip_t* zip = zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const Input& input : inputs) {
      zip_source_t* source = zip_source_buffer(zip, input.content.data(), input.content.size(), 0);
      const auto index = zip_file_add(zip, input.name.c_str(), source, 0);
      zip_set_file_compression(zip, index, input.method, 1);
      zip_file_set_encryption(zip, index, input.cipher, input.password.c_str());
    }
    ASSERT_EQ(zip_close(zip), 0);
  }

  template <class T>
  void alter_entry(int entry, std::size_t field, T value) {
    std::string bytes = must(read_file(path_));
    std::size_t at = bytes.find("PK\1\2");
    for (; entry > 0; --entry) at = bytes.find("PK\1\2", at + 1);
    must(write_file(path_, bytes.replace(at + field, sizeof value, little_endian(value))));
  }

  // "NAME=CONTENT" for each member as it was stored, "NAME: ERROR" for the others, or the failure.
  std::vector<std::string> unpack(const std::vector<std::string>& passwords = {"infected"}) {
    pb::Settings settings;
    settings.mutable_extractor()->set_memory_mib(256);
    settings.mutable_extractor()->set_timeout_seconds(120);
    settings.mutable_feeds()->mutable_passwords()->Add(passwords.begin(), passwords.end());
    ChildPlan plan = feed_plan(settings);
    plan.program = sibling_program("../bin") / plan.program.filename();
    Broker broker(plan, plan, dir_.path());

    std::vector<std::string> found;
    pb::Task task;
    task.mutable_unpack()->set_path(path_);
    do {
      const pb::TaskResult result = broker.run(task);
      if (result.has_failure()) {
        return {pb::Failure::Cause_Name(result.failure().cause()) + ": " +
                result.failure().message()};
      }
      for (const pb::Member& member : result.unpacked().members()) {
        const auto stored = [&] {
          return read_file(store::sample_path(dir_.path(), member.sha256()));
        };
        found.push_back(member.name() +
                        (member.error().empty() ? "=" + must(stored()) : ": " + member.error()));
      }
      task.mutable_unpack()->set_start(result.unpacked().next());
      ++pages_;
    } while (task.unpack().start() != 0);
    return found;
  }

  test::TempDir dir_;
  std::filesystem::path path_ = dir_.path() / "feed.zip";
  int pages_ = 0;
};

TEST_F(FeedTest, ReadsEveryCipherWithEveryMethod) {
  const std::string content = noise(300'000) + std::string(1000, 'a');
  std::vector<Input> inputs;
  std::vector<std::string> expected;
  for (const zip_uint16_t cipher :
       {ZIP_EM_NONE, ZIP_EM_TRAD_PKWARE, ZIP_EM_AES_128, ZIP_EM_AES_192, ZIP_EM_AES_256}) {
    for (const zip_int32_t method : {ZIP_CM_STORE, ZIP_CM_DEFLATE, ZIP_CM_BZIP2}) {
      inputs.push_back({fmt::format("{}-{}", cipher, method), content, method, cipher});
      expected.push_back(inputs.back().name + "=" + content);
    }
  }
  pack(inputs);
  EXPECT_TRUE(unpack() == expected);
}

TEST_F(FeedTest, EachMemberMayHaveItsOwnPassword) {
  pack({{"a", "1", ZIP_CM_STORE, ZIP_EM_AES_256, "second"},
        {"b", "2", ZIP_CM_STORE, ZIP_EM_AES_256, "unknown"},
        {"c", "3", ZIP_CM_STORE, ZIP_EM_TRAD_PKWARE, "first"}});
  EXPECT_THAT(unpack({"first", "second"}), ElementsAre("a=1", HasSubstr("feeds.passwords"), "c=3"));
}

TEST_F(FeedTest, AWrongPasswordThatPassesZipCryptosCheckIsNotBelieved) {
  for (const zip_int32_t method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    const std::string content(5000, 'x');
    pack({{"a", content, method, ZIP_EM_TRAD_PKWARE}});
    zip_t* zip = zip_open(path_.c_str(), ZIP_RDONLY, nullptr);
    std::string lucky;
    zip_file_t* file = nullptr;
    for (int i = 0; file == nullptr; ++i) {
      lucky = fmt::format("wrong{}", i);
      file = zip_fopen_index_encrypted(zip, 0, 0, lucky.c_str());
    }
    zip_fclose(file);
    zip_discard(zip);
    EXPECT_THAT(unpack({lucky, "infected"}), ElementsAre("a=" + content));
    EXPECT_THAT(unpack({lucky}), ElementsAre(HasSubstr("feeds.passwords")));
  }
}

TEST_F(FeedTest, DamagedDataCostsOnlyItsMember) {
  for (const zip_uint16_t cipher : {ZIP_EM_NONE, ZIP_EM_TRAD_PKWARE, ZIP_EM_AES_128}) {
    pack({{"a", noise(9000), ZIP_CM_DEFLATE, cipher}, {"b", "2"}});
    std::string bytes = must(read_file(path_));
    bytes[4000] ^= 1;
    must(write_file(path_, bytes));
    EXPECT_THAT(unpack(), ElementsAre(HasSubstr("a: it is damaged"), "b=2"));
  }
}

// The AE-2 form, which 7-Zip writes: the HMAC that ends the data is the only check.
TEST_F(FeedTest, AnAesMemberWithNoCrcIsReadAndStillAuthenticated) {
  using namespace std::string_literals;
  const std::string content(5000, 'a');
  for (const zip_int32_t method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
    pack({{"a", content, method, ZIP_EM_AES_128}});
    alter_entry(0, kCrc, 0U);
    std::string bytes = must(read_file(path_));
    bytes.at(bytes.rfind("\1\x99\7\0"s) + 4) = 2;
    must(write_file(path_, bytes));
    EXPECT_THAT(unpack(), ElementsAre("a=" + content));

    bytes[bytes.find("PK\1\2") - 1] ^= 1;
    must(write_file(path_, bytes));
    EXPECT_THAT(unpack(), ElementsAre(HasSubstr("authentication code is wrong")));
  }
}

TEST_F(FeedTest, SizesThatLieAndUnknownMethodsCostOnlyTheirMembers) {
  const std::string content(1000, 'x');
  pack(
      {{"long", content}, {"short", content}, {"method", content}, {"wide", content}, {"ok", "1"}});
  alter_entry(0, kSize, 10U);
  alter_entry(1, kSize, 2000U);
  alter_entry(2, kMethod, std::uint16_t{98});
  alter_entry(3, kStoredSize, 1'000'000U);
  EXPECT_THAT(unpack(),
              ElementsAre(HasSubstr("the 10 bytes that it declares"), HasSubstr("short: it"),
                          HasSubstr("method 98"), HasSubstr("overlaps"), "ok=1"));
}

TEST_F(FeedTest, ABombIsRefusedUnread) {
  pack({{"padded", std::string(1 << 20, '\0')}, {"bomb", std::string(1000, '\0')}, {"ok", "1"}});
  alter_entry(1, kSize, static_cast<std::uint32_t>(archive::kFeedAllowance));
  EXPECT_THAT(unpack(),
              ElementsAre(testing::SizeIs(7 + (1 << 20)), HasSubstr("decompression bomb"), "ok=1"));
}

TEST_F(FeedTest, AnArchiveOfOverlapsIsRefusedWhole) {
  std::vector<Input> inputs = {{"kernel", noise(2000), ZIP_CM_STORE}};
  for (int i = 1; i < 20; ++i) inputs.push_back({std::to_string(i), "x", ZIP_CM_STORE});
  pack(inputs);
  for (int i = 1; i < 20; ++i) {
    alter_entry(i, kLocalOffset, 0U);
    alter_entry(i, kStoredSize, 2000U);
    alter_entry(i, kSize, 2000U);
  }
  EXPECT_THAT(unpack(), ElementsAre(HasSubstr("sample: 19 members of the archive overlap")));
}

TEST_F(FeedTest, ACutArchiveIsTheSamplesFault) {
  pack({{"a", noise(1000)}});
  std::filesystem::resize_file(path_, 500);
  EXPECT_THAT(unpack(), ElementsAre(HasSubstr("sample: the archive's directory cannot be read")));
}

TEST_F(FeedTest, PassesOverLitterAndTreatsNamesAsText) {
  pack({{"day/", ""},
        {"day/.DS_Store", "x"},
        {"__MACOSX/day/._a.apk", "x"},
        {"day/a.apk", "1"},
        {"../../escape", "2"},
        {"empty", ""}});
  EXPECT_THAT(unpack(), ElementsAre("day/a.apk=1", "../../escape=2", "empty="));
}

TEST_F(FeedTest, PagesHoldEveryMemberOnceAndInOrder) {
  std::vector<Input> inputs;
  std::vector<std::string> expected;
  for (int i = 0; i < 300; ++i) {
    inputs.push_back({std::to_string(i), "same"});
    expected.push_back(fmt::format("{}=same", i));
  }
  pack(inputs);
  EXPECT_EQ(unpack(), expected);
  EXPECT_GT(pages_, 1);
}

// A sparse ZIP64 archive: a stored member of 5 GiB, then a small one.
TEST_F(FeedTest, ReadsPastFourGibibytesAndRefusesAMemberThatLarge) {
  constexpr std::uint64_t kHuge = std::uint64_t{5} << 30;
  const auto u16 = little_endian<std::uint16_t>;
  const auto u32 = little_endian<std::uint32_t>;
  const auto u64 = little_endian<std::uint64_t>;
  const auto zeros = [](std::size_t count) { return std::string(count, '\0'); };
  const std::string local = "PK\3\4" + u16(45) + zeros(24);
  const auto entry = [&](char name, std::uint32_t crc, std::uint64_t size, std::uint64_t offset) {
    return "PK\1\2" + u16(45) + u16(45) + zeros(8) + u32(crc) + u32(~0U) + u32(~0U) + u16(1) +
           u16(28) + zeros(10) + u32(~0U) + name + u16(1) + u16(24) + u64(size) + u64(size) +
           u64(offset);
  };
  const std::uint64_t second = kHuge + 100;
  const std::string member = local + "123456789";
  const std::string directory = entry('a', 0, kHuge, 0) + entry('b', 0xcbf43926, 9, second);
  const std::uint64_t directory_at = second + member.size();
  const std::string end = "PK\6\6" + u64(44) + u16(45) + u16(45) + zeros(8) + u64(2) + u64(2) +
                          u64(directory.size()) + u64(directory_at) + "PK\6\7" + u32(0) +
                          u64(directory_at + directory.size()) + u32(1) + "PK\5\6" + zeros(4) +
                          std::string(12, '\xff') + u16(0);
  must(write_file(path_, local));
  std::filesystem::resize_file(path_, second);
  must(write_all(must(open_file(path_, O_WRONLY | O_APPEND)).get(), member + directory + end));
  EXPECT_THAT(unpack(), ElementsAre(HasSubstr("the limit is 4 GiB"), "b=123456789"));
}

}  // namespace
}  // namespace tripod::extractor
