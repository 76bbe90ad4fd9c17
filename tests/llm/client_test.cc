#include "llm/client.h"

#include <gmock/gmock.h>

#include "support/fixtures.h"

namespace tripod::llm {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kKey = "test-key-0123456789";

HttpResponse completion(std::string_view message, std::string_view finish = R"("stop")") {
  return {200, fmt::format(R"({{"choices":[{{"message":{},"finish_reason":{}}}],)"
                           R"("usage":{{"prompt_tokens":7,"completion_tokens":3}}}})",
                           message, finish)};
}

HttpResponse good() { return completion(R"({"content":"hi"})"); }

class Exchange : public ::testing::Test {
 protected:
  // The last response repeats.
  Reached<Reply> chat(const std::vector<HttpResponse>& responses,
                      const std::string& question = "U\xff") {
    pb::ModelSettings settings;
    settings.set_url("http://backend.invalid/v1");
    settings.set_name("m");
    settings.set_key(kKey);
    sent_.clear();
    const auto post = [&](const HttpRequest& request) {
      sent_.push_back(request);
      return responses[std::min(sent_.size(), responses.size()) - 1];
    };
    const auto wait = [this](std::chrono::milliseconds time) { waits_.push_back(time); };
    const auto get = [](const HttpRequest&) { return HttpResponse{404}; };
    Dialects dialects;
    return Client(settings, dialects, {post, get, wait})
        .ask({"test",
              Schema::object({{"a", Schema::text(5)}}),
              {{"system", "S"}, {"user", question}},
              99});
  }

  std::vector<HttpRequest> sent_;
  std::vector<std::chrono::milliseconds> waits_;
};

TEST_F(Exchange, SendsAStrictSchemaAtTemperatureZero) {
  const Reply reply = chat({good()}).value();
  EXPECT_EQ(reply.outcome, Outcome::kAnswered);
  EXPECT_EQ(reply.text, "hi");
  EXPECT_EQ(reply.prompt_tokens, 7);
  EXPECT_EQ(reply.completion_tokens, 3);
  EXPECT_EQ(sent_[0].url, "http://backend.invalid/v1/chat/completions");
  EXPECT_EQ(sent_[0].bearer_token, kKey);
  EXPECT_EQ(
      sent_[0].json,
      R"({"model":"m","messages":[{"role":"system","content":"S"},{"role":"user","content":"U)"
      "\ufffd"
      R"("}],"max_tokens":99,"temperature":0,"response_format":{"type":"json_schema",)"
      R"("json_schema":{"name":"test","strict":true,"schema":{"type":"object","properties":)"
      R"({"a":{"type":"string","maxLength":5}},"required":["a"],"additionalProperties":false}}}})");
}

TEST_F(Exchange, AnythingButAFinishedAnswerIsAnOutcome) {
  const std::vector<std::pair<HttpResponse, Outcome>> cases = {
      {completion(R"({"content":"{}"})", R"("length")"), Outcome::kCut},
      {completion(R"({"content":null,"refusal":"no"})"), Outcome::kRefused},
      {completion(R"({"content":"{}"})", R"("content_filter")"), Outcome::kRefused},
      {completion(R"({"content":" \n "})"), Outcome::kBlank},
      {completion("7"), Outcome::kBlank},
      {completion(R"({"content":"{}"})", R"("tool_calls")"), Outcome::kFailed},
      {completion(R"({"content":"{}"})", "null"), Outcome::kFailed},
      {{200, R"({"choices":[]})"}, Outcome::kFailed},
      {{200, R"({"error":{"message":"no reason"}})"}, Outcome::kFailed},
      {{400, R"({"error":{"type":"exceed_context_size_error"}})"}, Outcome::kOverflow},
      {{400, R"({"error":{"code":"context_length_exceeded"}})"}, Outcome::kOverflow},
      {{403, R"({"error":{"message":"Your input was flagged"}})"}, Outcome::kRefused},
      {{500, R"({"error":{"message":"Failed to parse input at 3"}})"}, Outcome::kMalformed}};
  for (const auto& [response, outcome] : cases) {
    EXPECT_EQ(chat({response}).value().outcome, outcome) << response.body;
    EXPECT_EQ(sent_.size(), 1) << response.body;
  }
}

TEST_F(Exchange, RetriesWhatMayPass) {
  EXPECT_TRUE(chat({{0, "refused"}, {429, "", 7s}, {200, R"({"error":{"code":502}})"}, good()}));
  EXPECT_THAT(waits_, ElementsAre(250ms, 7s, 1s));
}

TEST_F(Exchange, PrefersTheWaitInMilliseconds) {
  EXPECT_TRUE(chat({{429, "", 7s, {{"retry-after-ms", "40"}}}, good()}));
  EXPECT_THAT(waits_, ElementsAre(40ms));
}

TEST_F(Exchange, LeavesALongWaitToTheQueue) {
  const Outage busy = chat({{429, "", 3600s}}).error();
  EXPECT_TRUE(busy.may_pass);
  EXPECT_EQ(busy.retry_after, 3600s);
  EXPECT_THAT(waits_, ElementsAre());
  EXPECT_FALSE(chat({{401, ""}}).error().may_pass);
}

TEST_F(Exchange, CountsTheTokensOfEveryTry) {
  const Reply reply = chat({completion(R"({"content":"h"})", R"("aborted")"), good()}).value();
  EXPECT_EQ(reply.outcome, Outcome::kAnswered);
  EXPECT_EQ(reply.prompt_tokens, 14);
}

TEST_F(Exchange, ACountThatShowsASilentCutIsAnOverflow) {
  const HttpResponse blind{200,
                           R"({"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}],)"
                           R"("usage":{"prompt_tokens":2048}})"};
  EXPECT_EQ(chat({blind}, std::string(8'000, 'x')).value().outcome, Outcome::kAnswered);
  EXPECT_EQ(chat({blind}, std::string(30'000, 'x')).value().outcome, Outcome::kOverflow);
}

TEST_F(Exchange, RetriesAreBounded) {
  EXPECT_THAT(chat({{503, R"({"error":{"message":"Loading model"}})"}}).error().message,
              HasSubstr("backend.invalid/v1: HTTP 503: Loading model"));
  EXPECT_EQ(sent_.size(), 4);
}

TEST_F(Exchange, GivesUpAtOnceOnWhatWillNotPass) {
  const std::vector<std::pair<HttpResponse, std::string>> cases = {
      {{429, "slow down", 3600s}, "slow down"},
      {{429, R"({"error":{"code":"insufficient_quota"}})"}, "quota"},
      {{200, R"({"error":{"code":402}})"}, "out of credit"},
      {{.timed_out = true}, "model.timeout_seconds"},
      {{401, ""}, "TRIPOD_MODEL_KEY"},
      {{404, ""}, "/v1"},
      {{307, ""}, "redirects are not followed"},
      {{200, "<html>"}, "not a chat completion"},
      {{200, std::string(100'000, '[') + std::string(100'000, ']')}, "not a chat completion"}};
  for (const auto& [response, message] : cases) {
    EXPECT_THAT(chat({response}).error().message, HasSubstr(message));
    EXPECT_EQ(sent_.size(), 1) << message;
  }
}

TEST_F(Exchange, LearnsABackendsDialect) {
  EXPECT_TRUE(chat({{400, "Use 'max_completion_tokens' instead"},
                    {400, "'temperature' does not support 0"},
                    {400, "This response_format type is unavailable"},
                    good()}));
  EXPECT_THAT(sent_.back().json,
              AllOf(HasSubstr(R"("max_completion_tokens":99)"), Not(HasSubstr("temperature")),
                    HasSubstr(R"({"type":"json_object"})"), HasSubstr("json, of this schema: ")));
  EXPECT_FALSE(chat({{400, "temperature"}}));
  EXPECT_EQ(sent_.size(), 2);
}

TEST_F(Exchange, NeverRepeatsTheKey) {
  EXPECT_THAT(chat({{403, fmt::format("bad key {}\n\x1b[2J", kKey)}}).error().message,
              HasSubstr(R"(bad key (key)\n\u001b[2J)"));
  EXPECT_EQ(chat({completion(fmt::format(R"({{"content":"{}!"}})", kKey))}).value().text, "(key)!");
}

TEST(Served, AHostedServiceIsKnownByItsHostAlone) {
  const auto backend_at = [](const char* url, int expected_looks) {
    pb::ModelSettings settings;
    settings.set_url(url);
    int looks = 0;
    const Served served = find_served(settings, [&](const std::string&) { return ++looks, ""; });
    EXPECT_EQ(looks, expected_looks) << url;
    return served.backend;
  };
  EXPECT_EQ(backend_at("https://API.openai.com/v1", 0), pb::ModelSettings::openai);
  EXPECT_EQ(backend_at("https://api.deepseek.com", 0), pb::ModelSettings::deepseek);
  EXPECT_EQ(backend_at("https://openrouter.ai/api/v1", 0), pb::ModelSettings::openrouter);
  EXPECT_EQ(backend_at("https://api.openai.com.invalid/v1", 2), pb::ModelSettings::generic);
}

TEST(Http, RefusesBeforeSending) {
  const test::TempDir folder;
  EXPECT_THAT(post({.url = "file://" + folder.path().string()}).error().message,
              HasSubstr("http://"));
  EXPECT_THAT(post({.url = "http://", .bearer_token = "a\r\nb: c"}).error().message,
              HasSubstr("line break"));
}

}  // namespace
}  // namespace tripod::llm
