#include "jobs/queue.h"

#include <gmock/gmock.h>

#include <random>

#include "jobs/backlog.h"
#include "jobs/outage.h"
#include "support/message.h"

namespace tripod::jobs {
namespace {

using namespace std::chrono_literals;
using test::must;
using test::parse;

TEST(QueueKey, PutsHandWorkFirstThenTheMostSuspiciousThenTheOldest) {
  const auto key = [](bool bulk, std::string_view verdict, const std::string& since) {
    pb::Queued entry;
    entry.set_bulk(bulk);
    entry.set_suspicion(suspicion_of(parse<pb::Verdict>(verdict)));
    entry.set_since(since);
    return queue_key(entry);
  };
  EXPECT_TRUE(std::ranges::is_sorted(std::vector{
      key(false, "label: benign", "9"), key(true, "{label: malicious, score: 4000000000}", "8"),
      key(true, "{label: malicious, score: 9}", "7"),
      key(true, "{label: suspicious, score: 80}", "6"), key(true, "label: unknown", "5"),
      key(true, "label: benign", "3"), key(true, "label: benign", "4")}));
}

TEST(Backlog, AlwaysGivesTheFirstEntryAndKeepsFewInMemory) {
  const test::TempDir data;
  store::Store store = must(store::Store::open(data.path(), [](std::string_view) {}));
  std::optional<Backlog> backlog(std::in_place, store, "lane");
  std::map<std::string, pb::Queued> truth;
  const auto step = [&](std::vector<pb::Queued> before, std::vector<pb::Queued> after) {
    store::Batch batch(store);
    must(requeue(batch, before, after));
    must(batch.commit(store::Sync::kProcess));
    for (const pb::Queued& entry : before) {
      backlog->remove(entry);
      truth.erase(queue_key(entry));
    }
    for (const pb::Queued& entry : after) {
      backlog->add(entry);
      truth[queue_key(entry)] = entry;
    }
  };
  std::mt19937 chance(1);
  constexpr int kGrowing = 5000;
  for (int turn = 0; turn < kGrowing || !truth.empty(); ++turn) {
    if (truth.empty() || chance() % 100 < (turn < kGrowing ? 80U : 20U)) {
      pb::Queued entry;
      entry.set_lane("lane");
      entry.set_job(std::to_string(turn));
      entry.set_suspicion(chance() % 1000);
      step({}, {entry});
    } else {
      const std::size_t place = chance() % 2 == 0 ? 0 : chance() % truth.size();
      step({std::next(truth.begin(), place)->second}, {});
    }
    if (turn % 3001 == 3000 && !truth.empty()) {
      backlog.emplace(store, "lane", must(store.get(kQueueDepths, "")).lanes().at("lane"));
    }
    const pb::Queued* first = must(backlog->find([](const pb::Queued&) { return true; }));
    ASSERT_EQ(first == nullptr ? "" : queue_key(*first), truth.empty() ? "" : truth.begin()->first);
    ASSERT_EQ(backlog->depth(), truth.size());
    ASSERT_LE(backlog->in_memory(), 1024);
  }
}

class OutageTest : public testing::Test {
 protected:
  void fail_now(const std::string& job, std::string_view failure = "message: down") {
    outage_.fail(job, parse<pb::Failure>(failure), now_, now_);
  }

  // How long it is until the next probe.
  std::chrono::seconds rest() {
    const Outage::Time start = now_;
    while (!outage_.admits(now_)) now_ += 1s;
    return std::chrono::duration_cast<std::chrono::seconds>(now_ - start);
  }

  Outage outage_;
  Outage::Time now_ = Outage::Time() + 1h;
};

TEST_F(OutageTest, ProbesOneAtATimeAndEverLessOften) {
  std::vector<long> rests;
  for (int i = 0; i < 8; ++i) {
    fail_now("a");
    rests.push_back(rest().count());
  }
  EXPECT_THAT(rests, testing::ElementsAre(1, 2, 4, 8, 16, 32, 60, 60));
  outage_.probe();
  EXPECT_FALSE(outage_.admits(now_));
  outage_.end();
  EXPECT_TRUE(outage_.admits(now_));
}

TEST_F(OutageTest, HeedsRetryAfterUntilSomebodyWakesIt) {
  fail_now("a", "retry_after_seconds: 300");
  EXPECT_TRUE(outage_.press("a", 10s, now_));
  EXPECT_EQ(rest(), 300s);
  fail_now("a", "retry_after_seconds: 300");
  outage_.wake();
  EXPECT_EQ(rest(), 0s);
}

TEST_F(OutageTest, GivesUpAWaitOnlyOnFreshEvidenceThatBearsOnItsJob) {
  fail_now("other");
  now_ += 1h;
  fail_now("other");
  EXPECT_FALSE(outage_.press("mine", 10s, now_));
  EXPECT_EQ(outage_.favourite(), "mine");
  EXPECT_EQ(rest(), 0s);
  fail_now("mine");
  EXPECT_FALSE(outage_.press("mine", 2h, now_));
  EXPECT_TRUE(outage_.press("mine", 10s, now_));
  EXPECT_FALSE(outage_.press("mine", 10s, now_ + 1min));
}

TEST(Strikes, CountOnlyWhileOtherTasksSucceed) {
  Strikes strikes;
  for (int i = 0; i < 10; ++i) EXPECT_EQ(strikes.fail("a"), 0);
  for (std::uint32_t i = 1; i < 4; ++i) {
    strikes.succeed();
    EXPECT_EQ(strikes.fail("a"), i);
  }
  strikes.forget("a");
  EXPECT_EQ(strikes.fail("a"), 0);
}

}  // namespace
}  // namespace tripod::jobs
