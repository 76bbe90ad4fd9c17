#include "llm/protocol.h"

#include <algorithm>

#include "base/trim.h"
#include "llm/json.h"

namespace tripod::llm {
namespace {

using Kind = pb::ModelSettings;

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [text](auto phrase) { return text.find(phrase) != std::string_view::npos; });
}

// Thinking counts against the limit on a reply, so unless it is asked for it is switched off
// wherever every model lets it be.
void add_reasoning(Kind::Backend backend, const std::string& effort, Json& body) {
  const bool thinks = !effort.empty() && effort != "none";
  switch (backend) {
    case Kind::llama_server:
    case Kind::vllm:
      body["chat_template_kwargs"]["enable_thinking"] = thinks;
      if (thinks) body["chat_template_kwargs"]["reasoning_effort"] = effort;
      break;
    case Kind::ollama:
      body["reasoning_effort"] = thinks ? effort : "none";
      break;
    case Kind::deepseek:
      body["thinking"]["type"] = thinks ? "enabled" : "disabled";
      if (thinks) body["reasoning_effort"] = effort;
      break;
    case Kind::openrouter:
      if (!effort.empty()) body["reasoning"]["effort"] = effort;
      break;
    default:
      if (!effort.empty()) body["reasoning_effort"] = effort;
  }
}

Reading outcome(Outcome outcome, std::string text, bool may_pass = false) {
  return {Reply{outcome, std::move(text)}, may_pass};
}

// Errors that belong to this one request, whatever status they come with.
std::optional<Reading> read_request_error(int status, std::string_view body) {
  // llama-server's slots can share one context, so there may be room once another has finished.
  const bool is_crowded = mentions(body, {"Context size has been exceeded"});
  if (is_crowded || status == 413 ||
      mentions(body, {"exceed_context_size", "context_length_exceeded", "maximum context length",
                      "longer than the context length", "exceeds the available context",
                      "maximum model length"})) {
    return outcome(Outcome::kOverflow, "the prompt does not fit the model's context", is_crowded);
  }
  if (mentions(body, {"content_filter", "content_policy", "flagged", "Content Exists Risk"}) ||
      (status == 403 && mentions(body, {"guardrail", "Request blocked"}))) {
    return outcome(Outcome::kRefused, "the backend's content filter refused the request");
  }
  if (mentions(body, {"Failed to parse input"})) {
    return outcome(Outcome::kMalformed, "the backend could not parse its model's reply");
  }
  return std::nullopt;
}

std::string_view advice_on(int status, bool is_unpaid) {
  if (is_unpaid) return " (the account is out of credit)";
  return status == 404 ? " (check the model's name, and that the URL ends in /v1)" : "";
}

// `error` is the part of `response` that describes it, if any.
Reading read_error(int status, const Json& error, const HttpResponse& response) {
  if (status >= 300 && status < 400) {
    return {fail("HTTP {}: redirects are not followed; set the final URL", status)};
  }
  // The body is left out, since some backends repeat part of the key in it.
  if (status == 401) return {fail("HTTP 401: the key is missing or wrong; set TRIPOD_MODEL_KEY")};
  const std::string whole = error.is_null() ? response.body : print_json(error);
  if (auto reading = read_request_error(status, whole)) return *std::move(reading);
  if (status < 300) return outcome(Outcome::kFailed, "the backend reported an error");

  const std::string message = text_of(error.is_object() ? at(error, "message") : error);
  const bool is_unpaid = status == 402 || mentions(whole, {"insufficient_quota"});
  // OpenRouter asks for a wait when it is the requests in flight that hold the credit.
  const bool may_pass =
      is_unpaid ? status == 402 && response.retry_after.count() > 0 : is_passing(status);
  const bool is_invalid = status == 400 || status == 422;
  return {fail("HTTP {}{}: {}", status, advice_on(status, is_unpaid),
               message.empty() ? whole : message),
          may_pass, is_invalid ? whole : ""};
}

// OpenRouter sends its status before the provider has answered, and the true one in the body.
Reading read_error_in_success(const Json& error, const HttpResponse& response) {
  const std::uint32_t code = count_of(at(error, "code"));
  return read_error(code >= 400 && code < 600 ? static_cast<int>(code) : 200, error, response);
}

// Some gateways give a list of parts.
std::string content_of(const Json& message) {
  const Json& content = at(message, "content");
  if (!content.is_array()) return text_of(content);
  std::string text;
  for (const Json& part : content) text += text_of(at(part, "text"));
  return text;
}

Reading read_finish(const std::string& finish, bool refused, const std::string& content) {
  if (refused || finish == "content_filter") return outcome(Outcome::kRefused, "the model refused");
  if (finish == "length") return outcome(Outcome::kCut, "the reply was cut at the token limit");
  if (finish != "stop") {
    return outcome(Outcome::kFailed, "the backend did not finish the reply",
                   mentions(finish, {"insufficient_system_resource", "abort", "error"}));
  }
  if (trim(content).empty()) {
    return outcome(Outcome::kBlank, "the reply was blank");
  }
  return outcome(Outcome::kAnswered, content);
}

Reading read_choice(const Json& choice, const HttpResponse& response) {
  if (!at(choice, "error").is_null()) return read_error_in_success(at(choice, "error"), response);
  const Json& message = at(choice, "message");
  const std::string refusal = text_of(at(message, "refusal"));
  const std::string content = content_of(message);
  Reading reading = read_finish(text_of(at(choice, "finish_reason")), !refusal.empty(), content);
  Reply& reply = *reading.reply;
  if (reply.outcome != Outcome::kAnswered) reply.unusable_words = refusal + content;
  reply.reasoning = text_of(at(message, "reasoning_content"));
  if (reply.reasoning.empty()) reply.reasoning = text_of(at(message, "reasoning"));
  return reading;
}

void read_usage(const Json& usage, Reply& reply) {
  reply.prompt_tokens = count_of(at(usage, "prompt_tokens"));
  reply.completion_tokens = count_of(at(usage, "completion_tokens"));
  const std::uint32_t cached =
      std::max(count_of(at(at(usage, "prompt_tokens_details"), "cached_tokens")),
               count_of(at(usage, "prompt_cache_hit_tokens")));
  reply.cached_prompt_tokens = std::min(cached, reply.prompt_tokens);
  constexpr double kMaxCost = 1e6;
  if (const Json& cost = at(usage, "cost"); cost.is_number()) {
    reply.cost = std::clamp(cost.get<double>(), 0.0, kMaxCost);
  }
}

}  // namespace

bool is_passing(int status) {
  return status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

Dialect Dialect::of(Kind::Backend backend) {
  return {.backend = backend,
          .max_tokens = backend != Kind::openai,
          .json_schema = backend != Kind::deepseek};
}

bool Dialect::give_way(std::string_view complaint) {
  return (mentions(complaint, {"max_completion_tokens"}) && std::exchange(max_tokens, false)) ||
         (mentions(complaint, {"temperature"}) && std::exchange(temperature, false)) ||
         (mentions(complaint, {"response_format", "json_schema", "initialize samplers"}) &&
          std::exchange(json_schema, false)) ||
         (mentions(complaint, {"reasoning", "think", "chat_template_kwargs"}) &&
          std::exchange(reasoning, false));
}

std::string request_body(const Request& request, const pb::ModelSettings& settings,
                         const Dialect& dialect) {
  Json body = {{"model", settings.name()}, {"messages", Json::array()}};
  for (const auto& [role, content] : request.messages) {
    // DeepSeek wants the word "json" in the prompt.
    const bool adds_schema = !dialect.json_schema && body["messages"].empty();
    const std::string schema =
        adds_schema ? "\nReply in json, of this schema: " + request.schema.to_json() : "";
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
  if (dialect.reasoning) add_reasoning(dialect.backend, settings.reasoning_effort(), body);
  if (dialect.backend == Kind::openrouter) {
    // It would otherwise take out the middle of a long prompt.
    body["plugins"].push_back({{"id", "context-compression"}, {"enabled", false}});
  }
  return print_json(body);
}

Reading read_response(const HttpResponse& response) {
  if (response.timed_out) {
    return {fail("no reply in time; if the model is slow, raise model.timeout_seconds"), true};
  }
  if (response.status == 0) return {fail("{}", response.body), true};
  const Json body = parse_json(response.body);
  if (response.status >= 300) return read_error(response.status, at(body, "error"), response);
  if (!at(body, "error").is_null()) return read_error_in_success(at(body, "error"), response);
  const Json& choices = at(body, "choices");
  if (!choices.is_array()) {
    // DeepSeek keeps a queued request alive with empty lines, and in the end may just close it.
    if (trim(response.body).empty()) {
      return {fail("the backend closed the connection with no reply"), true};
    }
    return {fail("the reply is not a chat completion; check that the URL ends in /v1")};
  }
  Reading reading = read_choice(choices.empty() ? Json() : choices[0], response);
  if (reading.reply) {
    read_usage(at(body, "usage"), *reading.reply);
    reading.reply->answered_by = text_of(at(body, "model"));
  }
  return reading;
}

}  // namespace tripod::llm
