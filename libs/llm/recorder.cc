#include "llm/recorder.h"

#include "base/hash.h"
#include "base/text.h"
#include "llm/budget.h"
#include "llm/local_server.h"
#include "llm/usage.h"

namespace tripod::llm {
namespace {

using pb::RecordedCall;

// Of each text that is kept only to be read by a person.
constexpr std::size_t kMaxNoteBytes = 64 << 10;
constexpr std::size_t kMaxNameBytes = 200;

static_assert(static_cast<int>(Outcome::kOverflow) == RecordedCall::overflow);

// The limit on the reply is left out. It follows what is left of a budget, and changes no answer
// that fits it.
std::string hash_of(const Request& request, const pb::ModelSettings& model) {
  Sha256 hash;
  const auto add = [&hash](std::string_view part) {
    hash.add(as_bytes(fmt::format("{}:", part.size())));
    hash.add(as_bytes(part));
  };
  for (const std::string& part : {model.url(), model.name(), model.reasoning_effort(), request.name,
                                  request.schema.to_json()}) {
    add(part);
  }
  for (const auto& [role, content] : request.messages) {
    add(role);
    add(content);
  }
  return hash.finish();
}

// Estimated where the backend gave no count.
pb::Usage usage_of(const Request& request, const Reply& reply, const pb::ModelSettings& prices) {
  pb::Usage usage;
  usage.set_model_calls(1);
  usage.set_prompt_tokens(reply.prompt_tokens);
  usage.set_completion_tokens(reply.completion_tokens);
  usage.set_cached_prompt_tokens(reply.cached_prompt_tokens);
  if (reply.prompt_tokens == 0 && reply.outcome != Outcome::kOverflow) {
    const bool answered = reply.outcome == Outcome::kAnswered;
    usage.set_prompt_tokens(estimate_tokens(request.messages));
    usage.set_completion_tokens(estimate_tokens(answered ? reply.text : reply.unusable_words));
  }
  const std::optional<double> priced = cost_of(usage, prices);
  if (const std::optional<double> cost = priced ? priced : reply.cost) usage.set_cost(*cost);
  return usage;
}

// A reply of the wrong shape is recorded as a failure, so that the cache never serves it.
void write_down(const Request& request, const Reply& reply, RecordedCall& call) {
  for (const auto& [role, content] : request.messages) {
    pb::ChatMessage& message = *call.add_messages();
    message.set_role(role);
    message.set_content(to_utf8(content));
  }
  call.set_outcome(static_cast<RecordedCall::Outcome>(reply.outcome));
  call.set_reasoning(shorten(reply.reasoning, kMaxNoteBytes));
  call.set_answered_by(shorten(reply.answered_by, kMaxNameBytes));
  if (reply.outcome != Outcome::kAnswered) {
    call.set_problem(reply.text);
    call.set_reply(shorten(reply.unusable_words, kMaxNoteBytes));
  } else if (const Result<std::string> json = request.schema.conform(reply.text); !json) {
    call.set_outcome(RecordedCall::malformed);
    call.set_problem(json.error().message);
    call.set_reply(shorten(reply.text, kMaxNoteBytes));
  } else {
    call.set_reply(reply.text);
  }
}

pb::Usage replayed_usage(const pb::Usage& first, const pb::ModelSettings& prices) {
  pb::Usage usage;
  usage.set_replayed_calls(1);
  usage.set_replayed_tokens(first.prompt_tokens() + first.completion_tokens());
  if (first.has_cost() || cost_of(usage, prices)) usage.set_cost(0);
  return usage;
}

}  // namespace

Recorder::Recorder(const pb::Task& task, Registry registry, Dialects& dialects, Transport transport)
    : task_(task),
      registry_(std::move(registry)),
      dialects_(dialects),
      transport_(std::move(transport)),
      client_(task.model(), dialects, transport_) {}

Result<Reply> Recorder::ask(const Request& request) {
  const Result<RecordedCall> obtained = obtain(request);
  if (!obtained) {
    if (!failure_) failure_.emplace().set_message(obtained.error().message);
    return tl::unexpected(obtained.error());
  }
  const RecordedCall& call = *obtained;
  // A task that failed reported no usage, so a call that this analysis paid for is counted by the
  // task that resumes it.
  const bool was_paid = call.replayed_from().empty();
  add_usage(usage_, was_paid ? call.usage() : replayed_usage(call.usage(), task_.model()));
  usage_.set_transcript(task_.transcript());
  return Reply{.outcome = static_cast<Outcome>(call.outcome()),
               .text = call.outcome() == RecordedCall::answered ? call.reply() : call.problem(),
               .prompt_tokens = call.usage().prompt_tokens(),
               .completion_tokens = call.usage().completion_tokens()};
}

pb::CallWanted Recorder::want(const Request& request) const {
  pb::CallWanted wanted;
  *wanted.mutable_model() = task_.model();
  wanted.mutable_model()->clear_key();
  wanted.set_most_tokens(estimate_tokens(request.messages) + request.max_reply_tokens);
  RecordedCall& call = *wanted.mutable_call();
  call.set_sha256(task_.sha256());
  call.set_transcript(task_.transcript());
  call.set_run(task_.run());
  call.set_agent(request.name);
  call.set_lead(task_.lead_number());
  call.set_request_hash(hash_of(request, task_.model()));
  call.set_url(task_.model().url());
  call.set_model(task_.model().name());
  call.set_served(served_);
  call.set_max_reply_tokens(request.max_reply_tokens);
  return wanted;
}

Result<RecordedCall> Recorder::obtain(const Request& request) {
  pb::CallWanted wanted = want(request);
  pb::CallGrant grant = TRIPOD_TRY(registry_.begin(wanted));
  if (grant.identify()) {
    const Reached<Served> served = client_.identify();
    if (!served) return give_up(served.error());
    served_ = served->identity;
    wanted.mutable_call()->set_served(served_);
    grant = TRIPOD_TRY(registry_.begin(wanted));
  }
  if (grant.has_recorded()) return std::move(*grant.mutable_recorded());
  if (grant.has_permit()) return make_call(request, std::move(*wanted.mutable_call()), grant);
  failure_ = grant.denied();
  return fail("{}", failure_->message());
}

Result<RecordedCall> Recorder::make_call(const Request& request, RecordedCall call,
                                         const pb::CallGrant& grant) {
  const auto start = std::chrono::steady_clock::now();
  const Reached<Reply> reply =
      grant.has_local()
          ? Client(at_endpoint(task_.model(), grant.local()), dialects_, transport_).ask(request)
          : client_.ask(request);
  pb::CallEnded ended;
  ended.set_permit(grant.permit());
  if (reply) {
    call.set_milliseconds((std::chrono::steady_clock::now() - start) /
                          std::chrono::milliseconds(1));
    *call.mutable_usage() = usage_of(request, *reply, task_.model());
    write_down(request, *reply, call);
    *ended.mutable_call() = std::move(call);
  }
  TRIPOD_TRY(registry_.end(ended));
  if (!reply) return give_up(reply.error());
  return std::move(*ended.mutable_call());
}

tl::unexpected<Error> Recorder::give_up(const Outage& outage) {
  pb::Failure& failure = failure_.emplace();
  failure.set_cause(pb::Failure::backend);
  failure.set_message(outage.message);
  failure.set_may_pass(outage.may_pass);
  failure.set_retry_after_seconds(
      std::chrono::ceil<std::chrono::seconds>(outage.retry_after).count());
  return fail("{}", outage.message);
}

}  // namespace tripod::llm
