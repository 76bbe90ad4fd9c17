#include <gmock/gmock.h>

#include "store/directory.h"
#include "store/reports.h"
#include "store/samples.h"
#include "store/timestamp.h"
#include "support/message.h"

namespace tripod::store {
namespace {

namespace fs = std::filesystem;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

Result<Store> open(const fs::path& data_dir) {
  return Store::open(data_dir, [](std::string_view) {});
}

TEST(Samples, AreKeptOnceUnderTheirHash) {
  const test::TempDir data;
  for (int copy = 0; copy < 2; ++copy) {
    const auto writer = must(SampleWriter::create(data.path()));
    must(writer->add(as_bytes("a")));
    must(writer->add(as_bytes("bc")));
    const StoredSample sample = must(writer->commit());
    EXPECT_THAT(sample.sha256, testing::StartsWith("ba7816bf8f01cfea"));
    EXPECT_EQ(must(read_file(sample_path(data.path(), sample.sha256))), "abc");
  }
  must(must(SampleWriter::create(data.path()))->add(as_bytes("abandoned")));
  EXPECT_TRUE(fs::is_empty(data.path() / "samples/incoming"));
}

TEST(Store, ANewerFormatIsRefusedUntouched) {
  const test::TempDir data;
  must(write_file(data.path() / "format", std::to_string(kFormat + 1)));
  EXPECT_THAT(open(data.path()).error().message, HasSubstr("use a newer Tripod"));
  EXPECT_EQ(std::distance(fs::directory_iterator(data.path()), {}), 1);
}

TEST(Store, KeepsWhatWasCommittedAndScansItInPages) {
  const test::TempDir data;
  constexpr Table<pb::Sighting> kTable{'q'};
  const auto put = [&](Batch& batch, const std::string& key) {
    batch.put(kTable, key, test::parse<pb::Sighting>("name: " + key));
  };
  {
    Store store = must(open(data.path()));
    Batch batch(store);
    for (const char* key : {"a", "b", "b1", "b2", "b3", "c"}) put(batch, key);
    batch.erase(kTable, "b2");
    EXPECT_EQ(must(batch.get(kTable, "a")).name(), "a");
    EXPECT_EQ(must(store.get(kTable, "a")).name(), "");
    must(batch.commit(Sync::kProcess));
    put(batch, "b4");
  }
  const Store store = must(open(data.path()));
  const auto keys = [&](const Range& range) {
    std::vector<std::string> found;
    for (const auto& row : must(store.scan(kTable, range))) found.push_back(row.key);
    return found;
  };
  EXPECT_THAT(keys({.prefix = "b"}), ElementsAre("b", "b1", "b3"));
  EXPECT_THAT(keys({.after = "b", .limit = 2}), ElementsAre("b1", "b3"));
  EXPECT_THAT(keys({.prefix = "b", .limit = 2, .backwards = true}), ElementsAre("b1", "b3"));
}

TEST(Reports, OnlyAChangeMakesARevisionAndRulesDoNotBuryAModelsReport) {
  const test::TempDir data;
  Store store = must(open(data.path()));
  const auto add = [&](const std::string& yaml, std::uint32_t replaces) {
    Batch batch(store);
    const auto report = test::parse<pb::Report>("{sample: {sha256: ab}, " + yaml + "}");
    const std::uint32_t revision = must(add_report(batch, report, replaces, "app.apk"));
    must(batch.commit(Sync::kProcess));
    return revision;
  };
  const auto current = [&] { return must(read_report(store, "ab", 0)); };
  EXPECT_EQ(add("summary: old, versions: {rules: a}", 0), 1);
  EXPECT_EQ(add("summary: old, versions: {rules: b}", 1), 1);
  EXPECT_EQ(current().versions().rules(), "b");
  EXPECT_EQ(add("analysis: model_reviewed, versions: {rules: b}", 0), 2);
  EXPECT_EQ(add("analysis: provisional, versions: {rules: b}", 0), 3);
  EXPECT_EQ(current().revision(), 2);
  EXPECT_EQ(add("summary: new, versions: {rules: c}", 1), 4);
  EXPECT_EQ(current().summary(), "new");
  EXPECT_EQ(must(read_report(store, "ab", 1)).summary(), "old");
}

TEST(Timestamp, IsRfc3339) {
  EXPECT_EQ(timestamp(std::chrono::system_clock::from_time_t(951'827'696) +
                      std::chrono::microseconds(42)),
            "2000-02-29T12:34:56.000042Z");
}

}  // namespace
}  // namespace tripod::store
