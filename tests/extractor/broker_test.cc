#include "extractor/broker.h"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "base/heap.h"
#include "base/process.h"
#include "support/fixtures.h"

namespace tripod::extractor {
namespace {

namespace fs = std::filesystem;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;

class BrokerTest : public testing::Test {
 protected:
  BrokerTest() {
    settings_.mutable_extractor()->set_memory_mib(128);
    settings_.mutable_extractor()->set_timeout_seconds(120);
    settings_.mutable_extractor()->set_loaded_samples(2);
  }

  Broker& broker() {
    if (!broker_) {
      ChildPlan plan = must(sample_plan(settings_));
      plan.program = sibling_program("unruly_child");
      plan.native_program = dir_.path() / "native";
      fs::create_symlink(plan.program, plan.native_program);
      broker_.emplace(plan, plan, dir_.path());
    }
    return *broker_;
  }

  // A sample that tells the child how to behave.
  std::string sample(const std::string& script) {
    const fs::path path = dir_.path() / script;
    if (!fs::exists(path)) must(write_file(path, script));
    return path;
  }

  pb::TaskResult extract(const std::string& script) {
    pb::Task task;
    task.set_sha256("abc");
    task.mutable_extract()->set_path(sample(script));
    return broker().run(task);
  }

  void expect_costs_one_job(const std::string& script, const std::string& reason) {
    const pb::Failure failure = extract(script).failure();
    EXPECT_EQ(failure.cause(), pb::Failure::sample) << script;
    EXPECT_THAT(failure.message(), HasSubstr(reason));
    EXPECT_TRUE(extract("fine").has_extraction());
  }

  std::string attempt(const std::string& action, const std::string& target = "") {
    pb::Query query;
    query.set_subject(action);
    query.set_origin(target);
    const pb::Answer answer = broker().answer(sample("fine"), query);
    return answer.names().empty() ? answer.error() : answer.names(0);
  }

  pid_t child_for(const std::string& script) {
    return std::stoi(broker().answer(sample(script), {}).names().at(0));
  }

  test::TempDir dir_;
  pb::Settings settings_;
  std::optional<Broker> broker_;
};

using Sandbox = BrokerTest;

template <class Address>
UniqueFd listen_at(int family, Address& address) {
  UniqueFd listener(socket(family, SOCK_STREAM | SOCK_NONBLOCK, 0));
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  EXPECT_EQ(bind(listener.get(), generic, size), 0);
  EXPECT_EQ(listen(listener.get(), 1), 0);
  getsockname(listener.get(), generic, &size);
  return listener;
}

// How a child ended, leaving it for its Child to reap.
siginfo_t await_end(pid_t child) {
  siginfo_t info{};
  waitid(P_PID, child, &info, WEXITED | WNOWAIT);
  return info;
}

TEST_F(Sandbox, TouchesNoFile) {
  const std::string secret = sample("secret");
  for (const char* action : {"read", "stat", "remove"})
    EXPECT_EQ(attempt(action, secret), "refused");
  EXPECT_EQ(attempt("create", dir_.path() / "new"), "refused");
  EXPECT_EQ(attempt("write-sample"), "refused");
  EXPECT_TRUE(fs::exists(secret));
  EXPECT_FALSE(fs::exists(dir_.path() / "new"));
}

TEST_F(Sandbox, ReachesNoSocket) {
  sockaddr_in tcp_address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  const UniqueFd tcp = listen_at(AF_INET, tcp_address);
  sockaddr_un local_address{AF_UNIX};
  (dir_.path() / "s").native().copy(local_address.sun_path, sizeof local_address.sun_path - 1);
  const UniqueFd local = listen_at(AF_UNIX, local_address);

  EXPECT_EQ(attempt("tcp", std::to_string(ntohs(tcp_address.sin_port))), "refused");
  EXPECT_EQ(attempt("unix", local_address.sun_path), "refused");
  EXPECT_LT(accept(tcp.get(), nullptr, nullptr), 0);
  EXPECT_LT(accept(local.get(), nullptr, nullptr), 0);
}

TEST_F(Sandbox, StartsThreadsAndNothingElse) {
  EXPECT_EQ(attempt("thread"), "done");
  EXPECT_EQ(attempt("run", sibling_program("unruly_child")), "refused");
  EXPECT_EQ(attempt("fork"), "refused");
  EXPECT_EQ(attempt("map-code"), "refused");
  EXPECT_EQ(attempt("map-shared"), "refused");
  EXPECT_EQ(attempt("signal", std::to_string(getpid())), "refused");
}

TEST_F(Sandbox, InheritsNoEnvironment) {
  EXPECT_EQ(broker().answer(sample("fine"), {}).names().at(1), kHeapTuning);
}

TEST_F(Sandbox, DiesWithTheThreadThatStartedIt) {
  pid_t child = 0;
  std::thread([&] { child = child_for("fine"); }).join();
  EXPECT_EQ(await_end(child).si_status, SIGKILL);
}

TEST_F(Sandbox, TheLargestAppFitsBesideASmallMemoryLimit) {
  fs::resize_file(sample("fine"), std::uint64_t{4} << 30);
  EXPECT_EQ(attempt("thread"), "done");
}

TEST_F(Sandbox, AProgramThatDoesNotConfineItselfIsAskedNothing) {
  ChildPlan plan = must(sample_plan(settings_));
  plan.program = "true";
  const auto child = Child::start(plan, sample("fine"));
  ASSERT_FALSE(child);
  EXPECT_EQ(child.error().cause(), pb::Failure::internal);
  EXPECT_THAT(child.error().message(), HasSubstr("no sandbox"));
}

TEST_F(BrokerTest, TheHashIsTheBrokersAndNotTheChilds) {
  EXPECT_EQ(extract("fine").extraction().bundle().sample().sha256(), "abc");
}

TEST_F(BrokerTest, ACrashCostsOneJob) { expect_costs_one_job("crash", "killed by SIGABRT"); }

TEST_F(BrokerTest, ALibraryThatCrashesItsReaderCostsOnlyTheNativeCode) {
  const pb::Bundle bundle = extract("bad-library").extraction().bundle();
  ASSERT_EQ(bundle.gaps_size(), 1);
  EXPECT_THAT(bundle.gaps(0).reason(), HasSubstr("killed by SIGABRT"));
}

TEST_F(BrokerTest, AStallCostsOneJob) {
  settings_.mutable_extractor()->set_timeout_seconds(3);
  expect_costs_one_job("stall", "did not finish in 3 s");
  expect_costs_one_job("half-frame", "did not finish in 3 s");
}

#ifndef TRIPOD_SANITIZE
TEST_F(BrokerTest, TheMemoryCapCostsOneJob) { expect_costs_one_job("hog", "more than 128 MiB"); }
#endif

TEST_F(BrokerTest, ALyingChildCostsOneJob) {
  expect_costs_one_job("huge-frame", "malformed or oversized");
  expect_costs_one_job("garbage", "malformed or oversized");
  EXPECT_THAT(broker().answer(sample("wrong-reply"), {}).error(), HasSubstr("malformed"));
  pb::Query second_page;
  second_page.set_start(1);
  EXPECT_THAT(broker().answer(sample("endless-pages"), second_page).error(),
              HasSubstr("malformed"));
}

TEST_F(BrokerTest, KeepsTheMostRecentlyUsedChildren) {
  const pid_t first = child_for("a");
  const pid_t second = child_for("b");
  EXPECT_EQ(child_for("a"), first);
  child_for("c");
  EXPECT_EQ(child_for("a"), first);
  EXPECT_EQ(waitpid(second, nullptr, WNOHANG), -1) << "it should have been ended and reaped";
  EXPECT_NE(child_for("b"), second);
}

TEST_F(BrokerTest, LoadsASampleOnceForQueriesThatComeTogether) {
  const pid_t first = child_for("a");
  std::vector<std::jthread> askers(4);
  for (std::jthread& asker : askers) {
    asker = std::jthread([&] {
      for (int i = 0; i < 20; ++i) EXPECT_EQ(child_for("a"), first);
    });
  }
}

TEST_F(BrokerTest, ReplacesAChildThatWasKilledWhileIdle) {
  const pid_t first = child_for("a");
  kill(first, SIGKILL);
  await_end(first);
  EXPECT_NE(child_for("a"), first);
}

TEST_F(BrokerTest, PassesCatalogueOverridesInNameOrder) {
  const fs::path folder = dir_.path() / "android" / "catalogue";
  fs::create_directories(folder);
  must(write_file(folder / "b.yaml", "capabilities: [{id: second}]"));
  must(write_file(folder / "a.yaml", "capabilities: [{id: first}]"));
  must(write_file(folder / "notes.txt", "not YAML: ["));
  settings_.set_overrides(dir_.path());
  EXPECT_THAT(broker().answer(sample("fine"), {}).names(),
              ElementsAre(testing::_, testing::_, "first", "second"));

  must(write_file(folder / "c.yaml", "capabilitys: []"));
  EXPECT_THAT(sample_plan(settings_).error().message, HasSubstr("c.yaml:1:"));
}

TEST_F(BrokerTest, AMemberThatCrashesTheChildCostsOnlyItself) {
  pb::Task task;
  task.mutable_unpack()->set_path(sample("crash"));
  const pb::Unpacked first = broker().run(task).unpacked();
  ASSERT_EQ(first.members_size(), 2);
  EXPECT_EQ(first.members(0).size(), 5);
  EXPECT_EQ(first.members(1).name(), "m1");
  EXPECT_THAT(first.members(1).error(), HasSubstr("crashed"));

  task.mutable_unpack()->set_start(first.next());
  const pb::Unpacked second = broker().run(task).unpacked();
  ASSERT_EQ(second.members_size(), 1);
  EXPECT_EQ(second.members(0).sha256(), first.members(0).sha256());
  EXPECT_EQ(second.next(), 0);
}

}  // namespace
}  // namespace tripod::extractor
