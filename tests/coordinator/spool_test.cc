#include "coordinator/spool.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include "base/settings.h"
#include "store/samples.h"
#include "support/fixtures.h"

namespace tripod::coordinator {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string zip_end() { return "PK\5\6" + std::string(18, '\0'); }
std::string whole_zip() { return "PK\3\4 entries " + zip_end(); }

class SpoolTest : public testing::Test {
 protected:
  pb::Settings settings() const {
    pb::Settings result = default_settings();
    result.set_spool(root_.path());
    result.set_data_dir(root_.path() / "data");
    result.mutable_retention()->set_reserve_mib(reserve_mib_);
    return result;
  }

  fs::path path(const std::string& name) const { return root_.path() / name; }

  void drop(const std::string& name, const std::string& bytes = whole_zip()) {
    fs::create_directories(path(name).parent_path());
    must(write_file(path(name), bytes));
  }

  // The names of the files that are taken while `time` passes.
  std::vector<std::string> pass(std::chrono::seconds time) {
    std::vector<std::string> names;
    for (const auto end = now_ + time; now_ < end; now_ += 500ms) {
      spool_->look(now_);
      spool_->take([&](Arrival arrival) {
        names.push_back(arrival.name);
        last_ = std::move(arrival);
      });
    }
    return names;
  }

  void restart() {
    spool_.emplace(settings(), [](const std::string&) {});
  }
  void SetUp() override {
    fs::create_directory(settings().data_dir());
    restart();
  }

  std::string stored() const {
    return must(read_file(store::sample_path(settings().data_dir(), last_.submission.sha256())));
  }

  test::TempDir root_;
  std::uint32_t reserve_mib_ = 1;
  std::optional<Spool> spool_;
  Spool::Time now_;
  Arrival last_;
};

TEST_F(SpoolTest, AFileLeavesOnlyWhenReleasedAndIsTheSameArrivalAfterACrash) {
  drop("a/b/app");
  EXPECT_THAT(pass(1s), IsEmpty());
  EXPECT_THAT(pass(100s), ElementsAre("a/b/app"));
  EXPECT_EQ(stored(), whole_zip());
  const std::string submission = last_.submission.DebugString();
  restart();
  EXPECT_THAT(pass(2s), ElementsAre("a/b/app"));
  EXPECT_EQ(last_.submission.DebugString(), submission);
  spool_->release(last_, "");
  EXPECT_FALSE(fs::exists(path("a/b/app")));
}

TEST_F(SpoolTest, TemporaryNamesWaitForTheirFinalOne) {
  for (const char* name : {".a.apk.Xy12Zq", "b.crdownload", "c.apk.part", "c.apk", "d.FILEPART",
                           ".rsync-partial/e.apk", "rejected/f.apk"}) {
    drop(name);
  }
  EXPECT_THAT(pass(100s), IsEmpty());
  fs::rename(path(".a.apk.Xy12Zq"), path("a.apk"));
  fs::rename(path("c.apk.part"), path("c.apk"));
  fs::create_hard_link(path("d.FILEPART"), path("d.apk"));
  EXPECT_THAT(pass(2s), ElementsAre("a.apk", "c.apk", "d.apk"));
  fs::remove(path("d.FILEPART"));
  EXPECT_THAT(pass(2s), IsEmpty());
}

TEST_F(SpoolTest, AFileThatIsOpenForWritingWaitsHoweverLong) {
  drop("slow.apk");
  {
    const UniqueFd writer = must(open_file(path("slow.apk"), O_WRONLY));
    EXPECT_THAT(pass(200s), IsEmpty());
  }
  EXPECT_THAT(pass(1s), ElementsAre("slow.apk"));
}

TEST_F(SpoolTest, AFileThatLooksUnfinishedGetsTheGraceTime) {
  drop("empty", "");
  drop("reserved", std::string(4096, '\0'));
  drop("cut", whole_zip() + " and half of the entry after that inner archive");
  drop("dex", "dex\n035" + std::string(100, '\x7f'));
  drop("page", "<html>Not found</html>");
  EXPECT_THAT(pass(50s), ElementsAre("page"));
  drop("empty");
  EXPECT_THAT(pass(2s), ElementsAre("empty"));
  EXPECT_THAT(pass(20s), ElementsAre("cut", "dex", "reserved"));
}

TEST_F(SpoolTest, AFileThatIsReplacedWhileHeldIsNotLost) {
  drop("app.apk");
  pass(2s);
  drop("app.apk", "PK\3\4 other entries " + zip_end());
  spool_->release(last_, "");
  EXPECT_THAT(pass(2s), ElementsAre("app.apk"));
  EXPECT_THAT(stored(), HasSubstr("other entries"));
}

TEST_F(SpoolTest, RejectedFilesKeepTheirBytesBesideTheReason) {
  for (const char* bytes : {"first page", "second page"}) {
    drop("in/bad\n.apk", bytes);
    pass(2s);
    spool_->release(last_, "an error page");
  }
  EXPECT_EQ(must(read_file(path("rejected/bad\\n.apk"))), "first page");
  EXPECT_EQ(must(read_file(path("rejected/bad\\n.apk.2"))), "second page");
  EXPECT_EQ(must(read_file(path("rejected/bad\\n.apk.2.reason.txt"))),
            "in/bad\\n.apk: an error page\n");
}

TEST_F(SpoolTest, LinksAndPipesAreRejectedUnread) {
  const test::TempDir outside;
  must(write_file(outside.path() / "private", whole_zip()));
  fs::create_symlink(outside.path() / "private", path("file"));
  fs::create_directory_symlink(outside.path(), path("folder"));
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_THAT(pass(2s), IsEmpty());
  EXPECT_THAT(must(read_file(path("rejected/folder.reason.txt"))), HasSubstr("symbolic link"));
  EXPECT_TRUE(fs::is_symlink(path("rejected/file")));
  EXPECT_TRUE(fs::is_fifo(path("rejected/pipe")));
  EXPECT_TRUE(fs::exists(outside.path() / "private"));
}

TEST_F(SpoolTest, AFileStaysWhileTheStoreCannotTakeIt) {
  drop("data/samples", "in the way");
  drop("app.apk");
  EXPECT_THAT(pass(5s), IsEmpty());
  fs::remove(path("data/samples"));
  EXPECT_THAT(pass(70s), ElementsAre("app.apk"));
}

TEST_F(SpoolTest, NothingIsCopiedIntoTheReserve) {
  reserve_mib_ = UINT32_MAX;
  restart();
  drop("app.apk");
  EXPECT_THAT(pass(100s), IsEmpty());
  EXPECT_TRUE(fs::is_empty(path("data")));
  EXPECT_TRUE(fs::exists(path("app.apk")));
}

}  // namespace
}  // namespace tripod::coordinator
