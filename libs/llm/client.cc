#include "llm/client.h"

#include <algorithm>

#include "base/text.h"
#include "llm/budget.h"

namespace tripod::llm {
namespace {

constexpr std::size_t kMaxErrorBytes = 300;
constexpr std::size_t kMaxIdentityBytes = 1000;
// Shorter keys are placeholders such as "none", which an honest reply may hold.
constexpr std::size_t kShortestSecret = 8;

std::string without_key(std::string text, const std::string& key) {
  if (key.empty()) return text;
  constexpr std::string_view kMask = "(key)";
  for (std::size_t at = 0; (at = text.find(key, at)) != std::string::npos; at += kMask.size()) {
    text.replace(at, key.size(), kMask);
  }
  return text;
}

// A backend that cuts a prompt to its context, 2,048 tokens or more, shows it in a count that no
// tokenizer could reach.
bool was_truncated(const Request& request, const Reply& reply) {
  constexpr std::uint32_t kSmallestContext = 2000;
  constexpr std::size_t kMostBytesPerToken = 7;
  std::size_t bytes = 0;
  for (const Message& message : request.messages) {
    bytes += message.content.size() - std::ranges::count(message.content, ' ');
  }
  return reply.prompt_tokens >= kSmallestContext &&
         reply.prompt_tokens < bytes / kMostBytesPerToken;
}

void mark_truncated(Reply& reply) {
  if (reply.outcome == Outcome::kAnswered) reply.unusable_words = reply.text;
  reply.outcome = Outcome::kOverflow;
  reply.text = "the backend would cut the prompt to fit its context";
}

void add_counts(Reply& reply, const Reply& earlier) {
  reply.prompt_tokens += earlier.prompt_tokens;
  reply.completion_tokens += earlier.completion_tokens;
  reply.cached_prompt_tokens += earlier.cached_prompt_tokens;
  if (earlier.cost) reply.cost = reply.cost.value_or(0) + *earlier.cost;
}

}  // namespace

Dialect Dialects::of(const std::string& url, const Served& served) const {
  const std::scoped_lock lock(mutex_);
  const auto found = learnt_.find({url, served.identity});
  const bool is_known = found != learnt_.end() && found->second.backend == served.backend;
  return is_known ? found->second : Dialect::of(served.backend);
}

void Dialects::learn(const std::string& url, const Served& served, const Dialect& dialect) {
  const std::scoped_lock lock(mutex_);
  learnt_[{url, served.identity}] = dialect;
}

Reached<Served> Client::identify() {
  if (served_) return *served_;
  std::optional<Outage> down;
  Served served = find_served(settings_, looker(down));
  if (down) return tl::unexpected(*std::move(down));
  hide_key(served.identity);
  served.identity = shorten(printable(served.identity), kMaxIdentityBytes);
  return *(served_ = std::move(served));
}

// Many servers lack these pages, and a key may not open them. Only one that is down or still
// loading sets `down`, since it may yet say what it serves.
Look Client::looker(std::optional<Outage>& down) const {
  return [this, &down](const std::string& url) -> std::string {
    const HttpRequest http{.url = url,
                           .bearer_token = settings_.key(),
                           .timeout = std::chrono::seconds(settings_.timeout_seconds())};
    for (int retries = 0; !down; ++retries) {
      Result<HttpResponse> response = transport_.get(http);
      if (!response) break;
      if (response->status == 200) return std::move(response->body);
      if (response->status != 0 && response->status != 503) break;
      if (wait_to_retry(transport_, *response, retries)) continue;
      const Result<Reply> reply = read_response(*response).reply;
      down = outage(reply ? Error{reply->text} : reply.error(), true, *response);
    }
    return "";
  };
}

Reached<Reply> Client::ask(const Request& request) {
  const Reached<Served> served = identify();
  if (!served) return tl::unexpected(served.error());
  const bool is_ollama = served->backend == pb::ModelSettings::ollama;
  Reached<Reply> reached =
      is_ollama && exceeds_ollama_context(request) ? Reply() : exchange(request, *served);
  if (!reached) return reached;
  Reply& reply = *reached;
  // Ollama states the context only of a model that it has loaded, as it now has.
  if ((is_ollama && exceeds_ollama_context(request)) || was_truncated(request, reply)) {
    mark_truncated(reply);
  }
  for (std::string* text :
       {&reply.text, &reply.unusable_words, &reply.reasoning, &reply.answered_by}) {
    hide_key(*text);
  }
  return reached;
}

Reached<Reply> Client::exchange(const Request& request, const Served& served) {
  Dialect dialect = dialects_.of(settings_.url(), served);
  HttpRequest http{.url = settings_.url() + "/chat/completions",
                   .bearer_token = settings_.key(),
                   .timeout = std::chrono::seconds(settings_.timeout_seconds())};
  Reply earlier;
  for (int retries = 0;;) {
    http.json = request_body(request, settings_, dialect);
    const Result<HttpResponse> response = transport_.post(http);
    if (!response) return tl::unexpected(outage(response.error(), false, {}));
    Reading reading = read_response(*response);
    if (dialect.give_way(reading.complaint)) continue;
    if (reading.reply) add_counts(*reading.reply, earlier);
    if (reading.may_pass && wait_to_retry(transport_, *response, retries++)) {
      if (reading.reply) earlier = *std::move(reading.reply);
      continue;
    }
    if (!reading.reply) {
      return tl::unexpected(outage(reading.reply.error(), reading.may_pass, *response));
    }
    dialects_.learn(settings_.url(), served, dialect);
    return *std::move(reading.reply);
  }
}

bool Client::exceeds_ollama_context(const Request& request) {
  constexpr std::size_t kShortestReply = 256;
  std::uint32_t& context = served_->context_tokens;
  std::optional<Outage> down;
  if (context == 0) context = ollama_context(settings_, looker(down));
  return context != 0 && estimate_tokens(request.messages) + kShortestReply > context;
}

Outage Client::outage(const Error& error, bool may_pass, const HttpResponse& response) const {
  const std::string cause = printable(without_key(error.message, settings_.key()));
  return {fmt::format("model backend {}: {}", printable(settings_.url()),
                      shorten(cause, kMaxErrorBytes)),
          may_pass, wait_asked_by(response)};
}

void Client::hide_key(std::string& text) const {
  if (settings_.key().size() >= kShortestSecret) text = without_key(text, settings_.key());
}

}  // namespace tripod::llm
