#include "jobs/machine.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "jobs/tasks.h"
#include "support/message.h"

namespace tripod::jobs {
namespace {

using pb::Job;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::uint32_t kAttempts = 3;

pb::Versions versions() {
  return test::parse<pb::Versions>("{extractor: e, rules: r, summarizer: s, prompts: m}");
}

pb::Ranking ranking(std::uint32_t leads) {
  pb::Ranking result;
  for (std::uint32_t i = 0; i < leads; ++i) result.add_leads()->set_title(std::to_string(i));
  return result;
}

class Machine : public testing::Test {
 protected:
  void start(const std::string& model = "") {
    job_.Clear();
    *job_.mutable_model() = test::parse<pb::ModelSettings>(model);
    open(job_, versions(), {});
  }

  // Up to the rules' report, with a model that `limits` may change.
  void start_with_model(std::uint32_t leads, const std::string& limits = "") {
    start("{url: u, threads: 2, max_leads: 9, max_revisions: 1, sample_tokens: 130000}");
    test::must(read_yaml(limits, "limits", *job_.mutable_model()));
    give("extraction: {bundle: {}}");
    pb::TaskResult ranked;
    *ranked.mutable_ranking() = ranking(leads);
    advance(job_, job_.tickets(0).serial(), ranked, kAttempts);
    EXPECT_EQ(task().summarize().analysis(), pb::Report::provisional);
    give("report: {}");
  }

  bool give(const std::string& result, int ticket = 0) {
    return advance(job_, job_.tickets().at(ticket).serial(), test::parse<pb::TaskResult>(result),
                   kAttempts);
  }

  pb::Task task(int ticket = 0) const {
    return make_task(job_, job_.tickets().at(ticket), {.ranking = ranking(job_.leads())});
  }

  std::string wanted() const {
    std::string kinds;
    for (const auto& ticket : job_.tickets()) kinds += pb::Ticket::Kind_Name(ticket.kind()) + " ";
    return kinds + Job::State_Name(job_.state());
  }

  std::vector<std::string> leads_summarized() const {
    std::vector<std::string> titles;
    const pb::Task summary = task();
    for (const auto& thread : summary.summarize().threads())
      titles.push_back(thread.lead().title());
    return titles;
  }

  Job job_;
};

TEST_F(Machine, WithNoModelTheRulesReportIsFinal) {
  start();
  give("extraction: {bundle: {}}");
  give("ranking: {leads: [{title: a}]}");
  EXPECT_EQ(task().summarize().analysis(), pb::Report::rules_only);
  give("report: {}");
  EXPECT_EQ(wanted(), "done");
}

TEST_F(Machine, WithAnEmptyAgendaTheJobOnlyConcludes) {
  start_with_model(3);
  give("manifest: {}");
  EXPECT_EQ(task().summarize().analysis(), pb::Report::model_reviewed);
  give("report: {}");
  EXPECT_EQ(wanted(), "done");
}

TEST_F(Machine, WavesFollowTheAnalyzersOrderUpToMaxLeads) {
  start_with_model(5, "max_leads: 3");
  give("manifest: {lead_order: [4, 4, 77, 2, 0, 1]}");
  EXPECT_EQ(task(0).explore().thread().lead().title(), "4");
  give("explored: {lead: {title: 2}}", 1);
  EXPECT_EQ(wanted(), "explore running");
  give("explored: {lead: {title: 4}}");
  EXPECT_EQ(task().explore().thread().lead().title(), "0");
  give("explored: {lead: {title: 0}}");
  EXPECT_THAT(leads_summarized(), ElementsAre("4", "2", "0"));
}

TEST_F(Machine, TheRulesAlertsAreReviewedFirst) {
  start_with_model(1);
  give("manifest: {alerts: [0], lead_order: [0]}");
  EXPECT_EQ(wanted(), "review explore running");
  EXPECT_TRUE(task().review().thread().of_rule());
  give("reviewed: {of_rule: true, reviews: [{decision: revise}]}");
  EXPECT_EQ(wanted(), "explore running");
}

TEST_F(Machine, TasksThatSpendAllThatTheyMayNeverPassTheCap) {
  for (const std::uint32_t cap : {0U, 3'000U, 20'000U, 50'000U, 130'000U, 4'000'000'000U}) {
    start_with_model(9, fmt::format("{{threads: 5, sample_tokens: {}}}", cap));
    std::uint64_t spent = 0;
    while (!job_.tickets().empty()) {
      const pb::Task next = task();
      spent += next.allowance();
      const char* result = next.has_manifest()
                               ? "manifest: {alerts: [0], lead_order: [0, 1, 2, 3, 4, 5, 6]}"
                           : next.has_explore() ? "explored: {claim: {}}"
                           : next.has_review()  ? "reviewed: {reviews: [{decision: accept}]}"
                                                : "report: {}";
      ASSERT_TRUE(give(fmt::format("{{spent: {}, {}}}", next.allowance(), result)));
    }
    EXPECT_EQ(spent, cap);
  }
}

TEST_F(Machine, TheGauntletsTurnsFollowTheLeadsAndStayUnderTheCap) {
  start_with_model(9, "profile: deep");
  give("manifest: {lead_order: [0, 1, 2, 3, 4, 5, 6, 7, 8]}");
  std::uint64_t spent = 0;
  std::vector<std::string> turns;
  while (!job_.tickets().empty()) {
    const pb::Task next = task();
    spent += next.allowance();
    if (next.has_gauntlet()) {
      turns.push_back(pb::GauntletTask::Round_Name(next.gauntlet().round()) + " " +
                      next.gauntlet().tool());
      EXPECT_EQ(next.allowance() > 10'000, turns.size() > 1);
    }
    const char* result = next.has_gauntlet()  ? "gauntlet: {tools: [a, b]}"
                         : next.has_explore() ? "explored: {}"
                                              : "report: {}";
    ASSERT_TRUE(give(fmt::format("{{spent: {}, {}}}", next.allowance(), result)));
  }
  EXPECT_THAT(turns,
              ElementsAre("muster ", "discovery a", "discovery b", "challenge b", "challenge a"));
  EXPECT_EQ(spent, job_.model().sample_tokens());
}

TEST_F(Machine, OnlyTheMusterChoosesTheTools) {
  start_with_model(0, "profile: deep");
  give("manifest: {}");
  EXPECT_TRUE(give("gauntlet: {tools: [a], claims: [{}]}"));
  EXPECT_FALSE(give("gauntlet: {tools: [a, b], claims: [{}]}"));
  EXPECT_FALSE(give("gauntlet: {tools: [a]}"));
  EXPECT_EQ(task().gauntlet().round(), pb::GauntletTask::discovery);
}

TEST_F(Machine, FiveLeadsFitTheDefaultCapAndWhatTheyLeaveGoesToTheNext) {
  start_with_model(9, "threads: 5");
  give("{spent: 3000, manifest: {lead_order: [0, 1, 2, 3, 4, 5, 6, 7, 8]}}");
  ASSERT_EQ(job_.tickets_size(), 5);
  for (int i = 0; i < 5; ++i) give("{spent: 12000, explored: {}}");
  EXPECT_EQ(wanted(), "explore explore running");
}

TEST_F(Machine, ARevisionThatIsShortOfTokensComesFirstInTheNextWave) {
  start_with_model(6, "threads: 5");
  give("manifest: {lead_order: [0, 1, 2, 3, 4, 5]}");
  give("{spent: 15000, explored: {claim: {}}}");
  give("{spent: 4000, reviewed: {claim: {}, reviews: {decision: revise, reason: why}}}", 4);
  ASSERT_EQ(job_.tickets_size(), 4);
  for (int i = 0; i < 4; ++i) give("{spent: 5000, explored: {}}");
  EXPECT_EQ(wanted(), "explore explore running");
  EXPECT_EQ(task().explore().thread().reviews(0).reason(), "why");
  EXPECT_GT(task().allowance(), 20'000);
}

TEST_F(Machine, ThePaperStopsAtFiveAcceptedFindings) {
  start_with_model(9, "{profile: paper, threads: 5}");
  give("manifest: {lead_order: [0, 1, 2, 3, 4, 5, 6]}");
  for (int i = 0; i < 5; ++i) give("explored: {claim: {}}");
  for (int i = 0; i < 5; ++i)
    give("reviewed: {claim: {severity: malicious}, reviews: {decision: accept}}");
  EXPECT_EQ(wanted(), "conclude running");
}

TEST_F(Machine, ASingleAgentReadsOneLeadAtATimeAndRemembers) {
  start_with_model(2, "without: [domain]");
  give("manifest: {lead_order: [0, 1]}");
  EXPECT_EQ(wanted(), "explore running");
  give("explored: {answer: A map.}");
  EXPECT_EQ(task().explore().thread().earlier(0).answer(), "A map.");
}

TEST_F(Machine, PastTheDailyCapTheJobEndsOnRulesAndARetryCompletesIt) {
  start_with_model(2);
  give("manifest: {lead_order: [0, 1]}");
  give("explored: {lead: {title: 0}}");
  give("failure: {cause: daily_cap, message: spent}");
  EXPECT_EQ(task().summarize().analysis(), pb::Report::not_reviewed);
  give("report: {}");
  EXPECT_EQ(wanted(), "done");
  EXPECT_TRUE(status_of(job_).capped());

  open(job_, versions(), test::parse<pb::Stages>("{extractor: e, rules: r, leads: 2}"));
  give("explored: {lead: {title: 1}}");
  EXPECT_THAT(leads_summarized(), ElementsAre("0", "1"));
  give("report: {}");
  EXPECT_FALSE(status_of(job_).capped());
}

TEST_F(Machine, AClaimIsSentBackAtMostMaxRevisionsTimes) {
  start_with_model(1);
  give("manifest: {lead_order: [0]}");
  give("explored: {claim: {}}");
  give("reviewed: {claim: {}, reviews: [{decision: revise, reason: why}]}");
  EXPECT_EQ(task().explore().thread().reviews(0).reason(), "why");
  give("explored: {claim: {}, reviews: [{decision: revise}]}");
  give("reviewed: {claim: {}, reviews: [{decision: revise}, {decision: revise}]}");
  EXPECT_EQ(wanted(), "conclude running");
}

TEST_F(Machine, FailuresAreBoundedAndGiveAReason) {
  start();
  give("failure: {message: crashed}");
  EXPECT_FALSE(give("ranking: {}"));
  EXPECT_EQ(wanted(), "extract running");
  give("failure: {message: crashed}");
  EXPECT_EQ(wanted(), "failed");
  EXPECT_EQ(job_.reason(), "crashed (3 attempts)");

  start();
  give("failure: {cause: sample, message: too big}");
  EXPECT_EQ(wanted(), "failed");
  start();
  give("extraction: {unsupported: {description: a PDF}}");
  EXPECT_EQ(wanted(), "skipped");
  start();
  give("extraction: {unsupported: {description: an error page, broken: true}}");
  EXPECT_EQ(wanted(), "failed");
  EXPECT_THAT(job_.reason(), HasSubstr("an error page"));
}

TEST_F(Machine, AfterAnOutageOnlyWhatIsMissingIsAskedAgain) {
  start_with_model(2);
  give("manifest: {lead_order: [0, 1]}");
  give("explored: {lead: {title: 0}}");
  give("failure: {cause: backend, message: down}");
  EXPECT_EQ(wanted(), "failed");
  open(job_, versions(), test::parse<pb::Stages>("{extractor: e, rules: r, leads: 2}"));
  EXPECT_EQ(wanted(), "explore running");
  give("failure: {cause: sample, message: too long}");
  EXPECT_THAT(leads_summarized(), ElementsAre("0"));
}

TEST_F(Machine, OnlyStaleStagesAreRedone) {
  start_with_model(1);
  for (const char* result : {"manifest: {lead_order: [0]}", "explored: {}", "report: {}"})
    give(result);
  const Job done = job_;
  const auto reopened = [&](const std::string& changed) {
    pb::Versions now = versions();
    test::must(read_yaml(changed, "versions", now));
    open(job_ = done, now, test::parse<pb::Stages>("{extractor: e, rules: r, leads: 1}"));
    return wanted();
  };
  EXPECT_EQ(reopened(""), "done");
  EXPECT_EQ(reopened("extractor: new"), "extract running");
  EXPECT_EQ(reopened("rules: new"), "rank running");
  EXPECT_EQ(reopened("prompts: new"), "manifest running");
  EXPECT_EQ(reopened("summarizer: new"), "report running");
  give("report: {}");
  EXPECT_EQ(wanted(), "conclude running");
}

TEST_F(Machine, AFeedIsUnpackedPageByPage) {
  start();
  give("extraction: {feed: true}");
  give("unpacked: {members: [{name: a}], next: 7}");
  EXPECT_EQ(task().unpack().start(), 7);
  EXPECT_FALSE(give("unpacked: {next: 7}"));
  give("unpacked: {members: [{name: b, error: wrong password}]}");
  EXPECT_EQ(job_.reason(), "1 of its 2 members could not be unpacked; b: wrong password");
}

// What workers do, as a function of the task alone.
pb::TaskResult model_result(const pb::Task& task, unsigned world) {
  pb::TaskResult result;
  pb::Thread thread = task.has_review() ? task.review().thread() : task.explore().thread();
  std::mt19937 fate(world + std::hash<std::string>()(thread.SerializeAsString()));
  result.set_spent(fate() % (task.allowance() / 2 + 1));
  if (task.has_manifest()) {
    for (int i = 0; i < 20; ++i) result.mutable_manifest()->add_lead_order(fate() % 9);
  } else if (task.has_review()) {
    thread.add_reviews()->set_decision(static_cast<pb::Review::Decision>(fate() % 4));
    *result.mutable_reviewed() = thread;
  } else {
    fate() % 4 == 0 ? thread.clear_claim() : thread.mutable_claim()->set_title("claim");
    *result.mutable_explored() = thread;
  }
  return result;
}

TEST_F(Machine, OrderRepeatsAndInterruptionsNeverChangeTheOutcome) {
  const auto stored = test::parse<pb::Stages>("{extractor: e, rules: r, leads: 9}");
  for (unsigned world = 0; world < 30; ++world) {
    std::string first;
    for (unsigned seed = 0; seed < 10; ++seed) {
      std::mt19937 random(seed);
      start_with_model(9, "{threads: 3, max_revisions: 2}");
      while (!task().has_summarize()) {
        const int ticket = static_cast<int>(random() % job_.tickets_size());
        const std::uint64_t serial = job_.tickets(ticket).serial();
        const pb::TaskResult result = model_result(task(ticket), world);
        const unsigned mishap = seed == 0 ? 9 : random() % 10;
        if (mishap == 0) give("failure: {message: killed}", ticket);
        if (mishap == 1) stop(job_, Job::cancelled, "");
        if (mishap <= 2) open(job_, versions(), stored);
        EXPECT_EQ(advance(job_, serial, result, kAttempts), mishap > 1);
        EXPECT_FALSE(advance(job_, serial, result, kAttempts));
        ASSERT_LE(job_.tickets_size(), 3);
      }
      if (seed == 0) first = task().DebugString();
      ASSERT_EQ(task().DebugString(), first) << "world " << world << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tripod::jobs
