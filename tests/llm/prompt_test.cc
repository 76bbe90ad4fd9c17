#include <gmock/gmock.h>

#include <random>

#include "llm/budget.h"
#include "llm/fence.h"
#include "llm/model.h"
#include "support/fixtures.h"

namespace tripod::llm {
namespace {

using test::must;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

Schema example() {
  return Schema::object({{"t", Schema::text(2)},
                         {"c", Schema::choice({"x", "y"})},
                         {"n", Schema::or_null(Schema::list(Schema::number(), 2))}});
}

TEST(Schema, MendsWhatHasOneReading) {
  EXPECT_EQ(must(example().conform(R"({"n":[1,2,3],"c":"x","t":"äöü","grade":"flows"})")),
            R"({"t":"äö","c":"x","n":[1,2]})");
  EXPECT_EQ(must(example().conform(
                "<think>{}</think>\n```json\n{\"t\":\"\",\"c\":\"y\",\"n\":null}\n```")),
            R"({"t":"","c":"y","n":null})");
}

TEST(Schema, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Sure!", "the reply is not JSON"},
      {"```", "the reply is not JSON"},
      {R"({"t":"","c":"x","n":null} {})", "the reply is not JSON"},
      {"[]", "reply must be an object"},
      {"{}", "reply.t is missing"},
      {R"({"t":null})", "reply.t must be a string"},
      {R"({"t":"","c":"z"})", "reply.c must be one of: x, y"},
      {R"({"t":"","c":"x","n":1})", "reply.n must be a list"},
      {R"({"t":"","c":"x","n":[1,-1]})", "reply.n[1] must be a whole number"},
      {R"({"t":"","c":"x","n":[4294967296]})", "reply.n[0] must be a whole number"}};
  for (const auto& [reply, problem] : cases) {
    EXPECT_THAT(example().conform(reply).error().message, StartsWith(problem));
  }
}

TEST(Fence, ControlTokensAreBrokenAndCodeIsNot) {
  for (const char* token : {"<|im_start|>", "</s>", "<s>", "[INST]", "[/INST]", "<<SYS>>",
                            "[gMASK]", "<start_of_turn>", "<｜User｜>", "</sample>", "[|user|]"}) {
    EXPECT_EQ(neutralise(token).find(token), std::string::npos) << token;
    EXPECT_EQ(restore(neutralise(token)), token);
  }
  const std::string code = "La/B;-><init>([BI[Ljava/lang/String;)V if (a[i] < b << 2 && c <= d[0])";
  EXPECT_EQ(neutralise(code), code);
}

TEST(Fence, NoTextEndsItsLineOrTheFence) {
  const std::vector<std::string> pieces = {"<",  "/",  "sample", ">", "</sample>",
                                           "\n", "\r", "\xe2",   " ", "|"};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string hostile;
    for (int i = 0; i < 8; ++i) hostile += pieces[random() % pieces.size()];
    Fence fence(1000);
    fence.line("{}", hostile);
    const std::string text = fence.text();
    EXPECT_EQ(std::ranges::count(text, '\n'), 3);
    EXPECT_EQ(text.find("</sample>"), text.size() - kFenceClose.size());
  }
}

TEST(Fence, CountsWhatDoesNotFit) {
  Fence fence(10);
  EXPECT_EQ(fence.text(), "");
  for (const char* line : {"1234", "123456", "1"}) fence.line("{}", line);
  EXPECT_EQ(fence.text(), "<sample>\n1234\n</sample>\n(2 more lines are not shown)\n");
}

std::string fenced_lines(int count) {
  Fence fence(1'000'000);
  for (int i = 0; i < count; ++i) fence.line("line {:07}", i);  // Ten tokens.
  return fence.text();
}

TEST(Budget, AReceiptKeepsWhatWasAskedFor) {
  const std::string results = "Result 1:\n" + fenced_lines(50) + "Result 2:\nT1430\n";
  const auto sent = shed({{"system", "S"},
                          {"user", "D"},
                          {"assistant", "1"},
                          {"user", results},
                          {"assistant", "2"},
                          {"user", "R"}},
                         200);
  EXPECT_EQ(sent[3].content,
            "Result 1:\n(Removed to save room; ask again if you need it.)\nResult 2:\nT1430\n");
}

TEST(Budget, NoRunOfQuestionsPassesTheAllowance) {
  pb::ModelSettings settings;
  settings.set_context_tokens(16'000);
  settings.set_max_reply_tokens(2000);
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const std::uint32_t allowance = random() % 20'000;
    // The dearest backend that the estimate holds for.
    Model model(
        settings,
        [](const Request& request) {
          return Reply{Outcome::kCut, "cut",
                       static_cast<std::uint32_t>(estimate_tokens(request.messages)),
                       request.max_reply_tokens};
        },
        allowance);
    pb::Review answer;
    while (
        must(model.ask("test", example(),
                       {{"system", "S"}, {"user", fenced_lines(static_cast<int>(random() % 300))}},
                       answer))
            .outcome != Outcome::kNoTokens) {
    }
    EXPECT_LE(model.spent(), allowance);
    EXPECT_LT(model.left(), 3700);
  }
}

TEST(Budget, OlderResultsGoFirstAndTheDossierLast) {
  const std::vector<Message> messages = {{"system", "S"},    {"user", fenced_lines(100)},
                                         {"assistant", "1"}, {"user", fenced_lines(100)},
                                         {"assistant", "2"}, {"user", fenced_lines(10)}};
  EXPECT_EQ(fit(messages, 3000)->at(3).content, messages[3].content);

  const auto with_receipt = *fit(messages, 1500);
  EXPECT_EQ(with_receipt[1].content, messages[1].content);
  EXPECT_THAT(with_receipt[3].content, HasSubstr("Removed to save room"));

  const auto cut = *fit(messages, 600);
  EXPECT_LE(estimate_tokens(cut), 600);
  EXPECT_THAT(cut[1].content, EndsWith("</sample>\n(The rest was cut to save room.)\n"));
  EXPECT_EQ(cut[2].content, "2");
  EXPECT_EQ(cut[3].content, messages[5].content);

  EXPECT_FALSE(fit(messages, 100));
}

class Asking : public ::testing::Test {
 protected:
  Result<Reply> ask(std::vector<Reply> replies) {
    pb::ModelSettings settings;
    settings.set_context_tokens(16'000);
    settings.set_max_reply_tokens(1000);
    Model model(settings, [&](const Request& request) {
      sent_.push_back(request);
      return replies[std::min(sent_.size(), replies.size()) - 1];
    });
    auto reply = model.ask("test", Schema::object({{"reason", Schema::text(9)}}),
                           {{"system", "S"}, {"user", fenced_lines(1000)}}, answer_);
    usage_ = model.usage();
    return reply;
  }

  const Reply good_{Outcome::kAnswered, R"({"reason":"fine"})", 10, 2};
  std::vector<Request> sent_;
  pb::Review answer_;
  pb::Usage usage_;
};

TEST_F(Asking, AMalformedReplyIsExplainedOnceAndPaidFor) {
  EXPECT_EQ(must(ask({{Outcome::kAnswered, "{}", 10, 1}, good_})).outcome, Outcome::kAnswered);
  EXPECT_EQ(answer_.reason(), "fine");
  EXPECT_THAT(sent_[1].messages.back().content, HasSubstr("reply.reason is missing"));
  EXPECT_EQ(usage_.ShortDebugString(), "model_calls: 2 prompt_tokens: 20 completion_tokens: 3");
}

TEST_F(Asking, ACutReplyIsNeverRead) {
  EXPECT_EQ(must(ask({{Outcome::kCut, good_.text}})).outcome, Outcome::kCut);
  EXPECT_EQ(answer_.reason(), "");
  EXPECT_EQ(sent_.size(), 2);
  EXPECT_LT(estimate_tokens(sent_[1].messages), estimate_tokens(sent_[0].messages));
  EXPECT_GT(usage_.prompt_tokens(), 15'000);  // Estimated, so that budgets still bind.
}

TEST_F(Asking, ARefusalIsNotArguedWith) {
  EXPECT_EQ(must(ask({{Outcome::kRefused}})).outcome, Outcome::kRefused);
  EXPECT_EQ(sent_.size(), 1);
}

TEST_F(Asking, OverflowShrinksThePrompt) {
  must(ask({{Outcome::kOverflow}, {Outcome::kOverflow}, good_}));
  EXPECT_EQ(answer_.reason(), "fine");
  EXPECT_LT(estimate_tokens(sent_[2].messages), estimate_tokens(sent_[0].messages) * 6 / 10);
}

TEST_F(Asking, AContextThatNothingFitsIsAnError) {
  EXPECT_THAT(ask({{Outcome::kOverflow}}).error().message, HasSubstr("model.context_tokens"));
}

}  // namespace
}  // namespace tripod::llm
