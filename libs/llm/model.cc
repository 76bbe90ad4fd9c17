#include "llm/model.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>

#include "llm/budget.h"

namespace tripod::llm {
namespace {

constexpr std::uint32_t kShortestReply = 600;  // Tokens: room for a claim.

std::uint32_t saturated(std::uint64_t count) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, UINT32_MAX));
}

std::size_t smaller_than(const Request& request) {
  return estimate_tokens(request.messages) * 3 / 4;
}

Reply check(Reply reply, const Schema& schema, google::protobuf::Message& answer) {
  if (reply.outcome != Outcome::kAnswered) return reply;
  const Result<std::string> json = schema.conform(reply.text);
  if (!json) return {Outcome::kMalformed, json.error().message};
  if (!google::protobuf::util::JsonStringToMessage(*json, &answer).ok()) {
    return {Outcome::kMalformed, "the reply holds a value that cannot be read"};
  }
  reply.text = *json;
  return reply;
}

}  // namespace

Model::Model(pb::ModelSettings settings, Chat chat, std::uint32_t allowance)
    : settings_(std::move(settings)),
      chat_(std::move(chat)),
      reply_tokens_(std::min(settings_.max_reply_tokens(), settings_.context_tokens() / 2)),
      prompt_tokens_(settings_.context_tokens() - reply_tokens_),
      allowance_(allowance) {}

std::size_t Model::prompt_tokens() const { return std::min(prompt_tokens_, affordable_prompt()); }
std::size_t Model::prompt_bytes() const { return prompt_tokens() * kBytesPerToken; }

std::uint32_t Model::spent() const {
  return saturated(std::uint64_t{usage_.prompt_tokens()} + usage_.completion_tokens());
}

std::size_t Model::left() const { return allowance_ - std::min(allowance_, spent()); }

std::size_t Model::affordable_prompt() const {
  const std::size_t reply = std::min(reply_tokens_, kShortestReply);
  return (left() - std::min(left(), reply)) * 100 / percent_;
}

Result<Reply> Model::ask(const std::string& name, const Schema& schema,
                         std::vector<Message> messages, google::protobuf::Message& answer) {
  Request request{.name = name, .schema = schema, .max_reply_tokens = reply_tokens_};
  Reply reply = check(TRIPOD_TRY(send(request, messages)), schema, answer);
  if (reply.outcome != Outcome::kCut && reply.outcome != Outcome::kBlank &&
      reply.outcome != Outcome::kMalformed) {
    return reply;
  }
  // At temperature 0 the same prompt would fail in the same way. The note goes first, where no cut
  // takes it away.
  messages.back().content.insert(
      0, fmt::format("An earlier attempt failed: {}. Reply with one short JSON object.\n\n",
                     reply.text));
  // A reply that was cut short of its own limit ran into the end of the context.
  const bool lacked_room =
      reply.outcome == Outcome::kCut && reply.completion_tokens < request.max_reply_tokens;
  if (lacked_room && fit(messages, smaller_than(request))) prompt_tokens_ = smaller_than(request);
  Reply second = check(TRIPOD_TRY(send(request, messages)), schema, answer);
  return second.outcome == Outcome::kNoTokens ? reply : second;
}

Result<Vectors> Model::embed(const std::vector<std::string>& texts) {
  Result<Vectors> vectors = llm::embed(settings_, texts);
  if (!vectors) backend_failed_ = true;
  return vectors;
}

Result<Reply> Model::send(Request& request, const std::vector<Message>& messages) {
  while (auto fitted = fit(messages, prompt_tokens_)) {
    request.messages = shed(*std::move(fitted), affordable_prompt());
    const std::size_t prompt = estimate_tokens(request.messages);
    if (prompt > affordable_prompt()) return Reply{Outcome::kNoTokens, "its tokens are spent"};
    request.max_reply_tokens = std::min(reply_tokens_, saturated(left() - prompt * percent_ / 100));
    Result<Reply> reply = chat_(request);
    if (!reply) {
      backend_failed_ = true;
      return reply;
    }
    count(request, *reply);
    if (reply->outcome != Outcome::kOverflow) return reply;
    prompt_tokens_ = smaller_than(request);
  }
  backend_failed_ = true;
  return fail(
      "the model's context is too small for the prompt; give each request 8192 tokens or "
      "more on the backend, and set model.context_tokens to match");
}

void Model::count(const Request& request, const Reply& reply) {
  std::size_t prompt = reply.prompt_tokens;
  std::size_t completion = reply.completion_tokens;
  const std::size_t estimate = estimate_tokens(request.messages);
  percent_ = std::max(percent_, (prompt * 100 + estimate - 1) / estimate);
  if (prompt == 0 && reply.outcome != Outcome::kOverflow) {
    prompt = estimate;
    completion = reply.outcome == Outcome::kAnswered ? estimate_tokens(reply.text) : 0;
  }
  usage_.set_model_calls(usage_.model_calls() + 1);
  usage_.set_prompt_tokens(saturated(usage_.prompt_tokens() + prompt));
  usage_.set_completion_tokens(saturated(usage_.completion_tokens() + completion));
}

}  // namespace tripod::llm
