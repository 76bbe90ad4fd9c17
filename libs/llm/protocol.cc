#include "llm/protocol.h"

#include <algorithm>

#include "llm/json.h"

namespace tripod::llm {
namespace {

// Far above any context, and low enough that a job's sum cannot wrap.
constexpr std::uint64_t kMaxCount = 10'000'000;

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [text](auto phrase) { return text.find(phrase) != std::string_view::npos; });
}

const Json& at(const Json& json, const char* key) {
  static const Json kAbsent;
  return json.contains(key) ? json[key] : kAbsent;
}

std::string text_of(const Json& json) { return json.is_string() ? json.get<std::string>() : ""; }

std::uint32_t count_of(const Json& json) {
  return json.is_number_unsigned() ? std::min(json.get<std::uint64_t>(), kMaxCount) : 0;
}

bool is_passing(std::uint32_t status) {
  return status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

Reading outcome(Outcome outcome, std::string text) { return {Reply{outcome, std::move(text)}}; }

// Errors that belong to this one request, whatever status they come with.
std::optional<Reading> read_request_error(std::string_view body) {
  // llama-server's slots can share one context, so there may be room once another has finished.
  const bool is_crowded = mentions(body, {"Context size has been exceeded"});
  if (is_crowded || mentions(body, {"exceed_context_size", "context_length_exceeded",
                                    "maximum context length"})) {
    return Reading{Reply{Outcome::kOverflow, "the prompt does not fit the model's context"},
                   is_crowded};
  }
  if (mentions(body, {"content_filter", "content_policy", "flagged", "Content Exists Risk"})) {
    return outcome(Outcome::kRefused, "the backend's content filter refused the request");
  }
  if (mentions(body, {"Failed to parse input"})) {
    return outcome(Outcome::kMalformed, "the backend could not parse its model's reply");
  }
  return std::nullopt;
}

Reading read_failure(const HttpResponse& response, const Json& body) {
  const int status = response.status;
  if (status >= 300 && status < 400) {
    return {fail("HTTP {}: redirects are not followed; set the final URL", status)};
  }
  // The body is left out, since some backends repeat part of the key in it.
  if (status == 401) return {fail("HTTP 401: the key is missing or wrong; set TRIPOD_MODEL_KEY")};
  if (auto reading = read_request_error(response.body)) return *std::move(reading);

  const Json& error = at(body, "error");
  std::string message = text_of(error.is_object() ? at(error, "message") : error);
  if (message.empty()) message = response.body;
  const char* advice =
      status == 404 ? " (check the model's name, and that the URL ends in /v1)" : "";
  return {fail("HTTP {}{}: {}", status, advice, message),
          is_passing(status) && !mentions(response.body, {"insufficient_quota"})};
}

// The text can reach a report, so it holds none of the backend's own words.
Reading read_error_in_success(const Json& error) {
  if (auto reading = read_request_error(print_json(error))) return *std::move(reading);
  const std::uint32_t code = count_of(at(error, "code"));
  Reading reading = outcome(Outcome::kFailed, "the backend reported an error");
  if (code != 0) reading.reply->text += fmt::format(" with code {}", code);
  reading.may_pass = is_passing(code);
  return reading;
}

Reading read_choice(const Json& choice) {
  if (!at(choice, "error").is_null()) return read_error_in_success(at(choice, "error"));
  const Json& message = at(choice, "message");
  const std::string finish = text_of(at(choice, "finish_reason"));
  if (finish == "content_filter" || !text_of(at(message, "refusal")).empty()) {
    return outcome(Outcome::kRefused, "the model refused");
  }
  if (finish == "length") return outcome(Outcome::kCut, "the reply was cut at the token limit");
  if (finish != "stop") return outcome(Outcome::kFailed, "the backend did not finish the reply");
  std::string content = text_of(at(message, "content"));
  if (content.find_first_not_of(" \t\r\n") == std::string::npos) {
    return outcome(Outcome::kBlank, "the reply was blank");
  }
  return outcome(Outcome::kAnswered, std::move(content));
}

}  // namespace

bool Dialect::give_way(std::string_view complaint) {
  return (mentions(complaint, {"max_completion_tokens"}) && std::exchange(max_tokens, false)) ||
         (mentions(complaint, {"temperature"}) && std::exchange(temperature, false)) ||
         (mentions(complaint, {"response_format", "json_schema"}) &&
          std::exchange(json_schema, false));
}

std::string request_body(const Request& request, const std::string& model, const Dialect& dialect) {
  Json body = {{"model", model}, {"messages", Json::array()}};
  for (const auto& [role, content] : request.messages) {
    const bool adds_schema = !dialect.json_schema && role == "system";
    const std::string schema = adds_schema ? "\nJSON schema: " + request.schema.to_json() : "";
    body["messages"].push_back({{"role", role}, {"content", content + schema}});
  }
  body[dialect.max_tokens ? "max_tokens" : "max_completion_tokens"] = request.max_reply_tokens;
  if (dialect.temperature) body["temperature"] = 0;
  body["response_format"]["type"] = dialect.json_schema ? "json_schema" : "json_object";
  if (dialect.json_schema) {
    body["response_format"]["json_schema"] = {{"name", request.name},
                                              {"strict", true},
                                              {"schema", Json::parse(request.schema.to_json())}};
  }
  return print_json(body);
}

Reading read_response(const HttpResponse& response) {
  if (response.status == 0) return {fail("{}", response.body), true};
  const Json body = parse_json(response.body);
  if (response.status != 200) return read_failure(response, body);
  if (!at(body, "error").is_null()) return read_error_in_success(at(body, "error"));
  const Json& choices = at(body, "choices");
  if (!choices.is_array()) {
    return {fail("the reply is not a chat completion; check that the URL ends in /v1")};
  }
  Reading reading = read_choice(choices.empty() ? Json() : choices[0]);
  reading.reply->prompt_tokens = count_of(at(at(body, "usage"), "prompt_tokens"));
  reading.reply->completion_tokens = count_of(at(at(body, "usage"), "completion_tokens"));
  return reading;
}

}  // namespace tripod::llm
