#include "jobs/ledger.h"

#include <gmock/gmock.h>

#include <deque>

#include "base/file.h"
#include "jobs/queue.h"
#include "jobs/versions.h"
#include "store/reports.h"
#include "support/message.h"

namespace tripod::jobs {
namespace {

namespace fs = std::filesystem;
using test::must;
using test::parse;
using testing::ElementsAre;
using testing::HasSubstr;

// Samples have names for hashes. Those in `feeds_` are archives, and all others apps.
class LedgerTest : public testing::Test {
 protected:
  Ledger ledger() { return {store_, data_.path(), versions_, policy_}; }

  void queue(const Changes& changes) {
    for (const Change& change : changes) {
      for (const auto& entry : change.issued) {
        queue_.emplace_back(entry.job(), entry.ticket().serial());
      }
    }
  }

  // As a new daemon finds the queue.
  void restart() {
    queue_.clear();
    for (const auto& row : must(store_.scan(kQueue, {}))) {
      queue_.emplace_back(row.record.job(), row.record.ticket().serial());
    }
  }

  void submit(const std::string& sample, const std::string& time, const std::string& batch = "") {
    queue(must(ledger().submit(parse<pb::Submission>(
        fmt::format("{{sha256: {0}, sighting: {{name: {0}, time: {1}, batch: '{2}'}}}}", sample,
                    time, batch)))));
  }

  std::string work_on(const pb::Task& task) {
    if (task.has_rank()) return "ranking: {}";
    if (task.has_summarize())
      return "report: {findings: {severity: suspicious, title: " + title_ + "}}";
    if (task.has_unpack()) return "unpacked: {members: " + feeds_.at(task.sha256()) + "}";
    return feeds_.contains(task.sha256()) ? "extraction: {feed: true}" : "extraction: {bundle: {}}";
  }

  // The kinds of task that were done.
  std::vector<std::string> work(std::size_t limit = 1000) {
    std::vector<std::string> done;
    for (; !queue_.empty() && done.size() < limit; queue_.pop_front()) {
      const auto [id, serial] = queue_.front();
      const std::optional<pb::Task> task = must(ledger().task(id, serial));
      if (!task) {
        queue(must(ledger().renew(id)));
        continue;
      }
      const std::string result = work_on(*task);
      done.push_back(result.substr(0, result.find(':')));
      queue(must(ledger().complete(id, serial, parse<pb::TaskResult>(result), 1)));
    }
    return done;
  }

  RescoredPage rescore(const std::string& request = "") {
    RescoredPage page = must(ledger().rescore(parse<pb::Request::Rescore>(request)));
    queue(page.changes);
    return page;
  }

  void set_policy(std::string_view yaml) {
    must(write_file(data_.path() / "policy.yaml", yaml));
    policy_ = must(verdict::Policy::load(data_.path()));
  }

  pb::Report report(const std::string& sample) { return must(read_report(store_, sample, 0)); }
  pb::Job job(const std::string& id) { return must(store_.get(store::kJobs, id)); }

  test::TempDir data_;
  store::Store store_ = must(store::Store::open(data_.path(), [](std::string_view) {}));
  pb::Versions versions_ = parse<pb::Versions>("{extractor: e, rules: r, summarizer: s}");
  verdict::Policy policy_ = must(verdict::Policy::load());
  std::deque<std::pair<std::string, std::uint64_t>> queue_;
  std::map<std::string, std::string> feeds_;
  std::string title_ = "first";
};

TEST_F(LedgerTest, BytesSeenBeforeAddASightingAndRedoOnlyStaleStages) {
  submit("app", "1");
  submit("app", "1");
  EXPECT_THAT(work(), ElementsAre("extraction", "ranking", "report"));
  submit("app", "2");
  EXPECT_THAT(work(), ElementsAre());
  versions_.set_rules("new");
  title_ = "second";
  submit("app", "3");
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  EXPECT_EQ(report("app").sightings_size(), 3);
  EXPECT_EQ(report("app").revision(), 2);
  EXPECT_EQ(must(store_.get(store::kTotals, "")).ShortDebugString(), "done: 1");
}

TEST_F(LedgerTest, BytesSeenAgainUnderANewPolicyAreJudgedAgainWithNoTask) {
  submit("app", "1");
  work();
  EXPECT_EQ(report("app").verdict().score(), 32);
  set_policy("points: {suspicious: 100}");
  submit("app", "2");
  EXPECT_THAT(work(), ElementsAre());
  EXPECT_EQ(report("app").verdict().score(), 80);
  EXPECT_EQ(job("app").rules_revision(), 2);
}

TEST_F(LedgerTest, RescoringRedoesOnlyStaleStagesAndAddsNoSighting) {
  submit("app", "1");
  work();
  EXPECT_EQ(rescore().rescoring.unchanged(), 1);
  EXPECT_THAT(work(), ElementsAre());
  rescore("force: true");
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  versions_.set_rules("new");
  rescore();
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  EXPECT_EQ(report("app").revision(), 1);
  versions_.set_extractor("new");
  title_ = "second";
  rescore();
  EXPECT_THAT(work(1), ElementsAre("extraction"));
  restart();
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  EXPECT_EQ(report("app").revision(), 2);
  EXPECT_EQ(report("app").sightings_size(), 1);
  EXPECT_EQ(must(read_report(store_, "app", 1)).findings(0).title(), "first");
  submit("app", "2");
  work();
  EXPECT_EQ(job("app").rules_revision(), 2);
}

TEST_F(LedgerTest, RescoringThatWasCutShortGoesOnWhereItStopped) {
  constexpr int kApps = 70;
  for (int i = 0; i < kApps; ++i) submit(fmt::format("app{:02}", i), "1");
  work();
  set_policy("points: {suspicious: 150}");
  const int first = rescore().rescoring.changed_size();
  EXPECT_LT(first, kApps);
  pb::Rescoring all;
  std::string after;
  do {
    const RescoredPage page = rescore("after: '" + after + "'");
    const std::uint32_t unchanged = all.unchanged() + page.rescoring.unchanged();
    all.MergeFrom(page.rescoring);
    all.set_unchanged(unchanged);
    after = page.next;
  } while (!after.empty());
  EXPECT_EQ(all.unchanged(), first);
  EXPECT_EQ(all.changed_size(), kApps - first);
  EXPECT_THAT(work(), ElementsAre());
  for (const auto& row : must(store_.scan(store::kListings, {}))) {
    EXPECT_EQ(row.record.verdict().policy_label(), pb::Verdict::malicious);
    EXPECT_EQ(row.record.revisions(), 2);
  }
}

TEST_F(LedgerTest, RecoveryResumesFromTheLastStep) {
  submit("app", "1");
  work(1);
  restart();
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  restart();
  EXPECT_TRUE(queue_.empty());
  EXPECT_TRUE(must(store_.get(kQueueDepths, "")).lanes().empty());
}

TEST_F(LedgerTest, ARunningJobTakesUpNewVersionsAndNoResultOfTheOld) {
  submit("app", "1");
  work(2);
  versions_.set_rules("new");
  EXPECT_THAT(work(1), ElementsAre("ranking"));
  const auto [id, serial] = queue_.front();
  versions_.set_rules("newer");
  queue(must(ledger().complete(id, serial, parse<pb::TaskResult>("report: {}"), 1)));
  EXPECT_EQ(report("app").revision(), 0);
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
}

TEST_F(LedgerTest, ACancelledJobDoesNothingUntilItIsRetried) {
  submit("app", "1");
  work(1);
  must(ledger().cancel("app"));
  EXPECT_THAT(work(), ElementsAre());
  queue(must(ledger().retry("app")));
  EXPECT_THAT(work(), ElementsAre("ranking", "report"));
  EXPECT_TRUE(must(ledger().retry("absent")).empty());
}

TEST_F(LedgerTest, EachMemberOfAFeedIsASightingEvenIfFeedsHoldEachOther) {
  feeds_["f1"] = "[{name: x, sha256: app}, {name: y, sha256: f2}, {name: me, sha256: f1}]";
  feeds_["f2"] = "[{name: z, sha256: app}, {name: back, sha256: f1}]";
  submit("f1", "1");
  EXPECT_EQ(work().size(), 7);
  std::vector<std::string> places;
  const pb::Report seen = report("app");
  for (const auto& sighting : seen.sightings())
    places.push_back(sighting.feed() + " " + sighting.name());
  EXPECT_THAT(places, testing::UnorderedElementsAre("f1 x", "f1!/y z"));
  submit("f1", "2");
  work();
  EXPECT_EQ(report("app").sightings_size(), 4);
}

TEST_F(LedgerTest, TwoBatchesThatShareARunningFeedBothGetItsInnermostMembers) {
  feeds_["f1"] = "[{name: inner, sha256: f2}]";
  feeds_["f2"] = "[{name: x, sha256: app}]";
  submit("f1", "1", "monday");
  submit("f1", "2", "tuesday");
  work();
  const pb::Report seen = report("app");
  ASSERT_EQ(seen.sightings_size(), 2);
  EXPECT_EQ(seen.sightings(0).batch(), "monday");
  EXPECT_EQ(seen.sightings(1).batch(), "tuesday");
}

TEST_F(LedgerTest, FeedsNestFourDeep) {
  for (int i = 1; i <= 5; ++i) {
    feeds_[fmt::format("f{}", i)] = fmt::format("[{{sha256: f{}}}, {{sha256: app{}}}]", i + 1, i);
  }
  submit("f1", "1");
  work();
  EXPECT_EQ(job("app4").state(), pb::Job::done);
  EXPECT_THAT(job("f5").reason(), HasSubstr("nested more than 4 deep"));
}

TEST(StageVersions, FollowTheProgramsAndTheOverridesThatTheyRead) {
  const test::TempDir programs;
  const test::TempDir overrides;
  const auto now = [&] { return must(stage_versions(programs.path(), overrides.path())); };
  const pb::Versions before = now();
  fs::create_directory(overrides.path() / "rules");
  must(write_file(overrides.path() / "rules/mine.yaml", "id: mine"));
  fs::create_symlink("/proc/self/exe", programs.path() / kReviewer);
  EXPECT_EQ(now().extractor(), before.extractor());
  EXPECT_EQ(now().summarizer(), before.summarizer());
  EXPECT_NE(now().rules(), before.rules());
  EXPECT_NE(now().prompts(), before.prompts());
}

}  // namespace
}  // namespace tripod::jobs
