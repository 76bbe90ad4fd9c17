// A client for the chat completions API of OpenAI and of the servers that copy it.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "llm/chat.h"
#include "llm/protocol.h"
#include "llm/served.h"
#include "llm/transport.h"
#include "proto/model.pb.h"

namespace tripod::llm {

// Why a backend gave no reply at all.
struct Outage {
  std::string message;
  bool may_pass = false;  // It is down or busy, rather than set up wrongly or out of credit.
  std::chrono::milliseconds retry_after{};
};

template <class T>
using Reached = tl::expected<T, Outage>;

// What backends have turned down, so that a process is told once. For any thread.
class Dialects {
 public:
  Dialect of(const std::string& url, const Served& served) const;
  void learn(const std::string& url, const Served& served, const Dialect& dialect);

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Dialect> learnt_;
};

// For one thread at a time. Nothing is loaded or sent before the first call.
//
// A failure that may pass is tried again as wait_to_retry says. A backend that turns down a part of
// the request by name is asked again in the form that it takes. The key appears in nothing that is
// returned.
class Client {
 public:
  Client(pb::ModelSettings settings, Dialects& dialects, Transport transport = network())
      : settings_(std::move(settings)), dialects_(dialects), transport_(std::move(transport)) {}

  // Asks the backend only once.
  Reached<Served> identify();

  // A prompt that the backend has silently cut, or would, is an overflow. The counts are of all
  // tries together.
  Reached<Reply> ask(const Request& request);

 private:
  Look looker(std::optional<Outage>& down) const;
  Reached<Reply> exchange(const Request& request, const Served& served);
  bool exceeds_ollama_context(const Request& request);
  Outage outage(const Error& error, bool may_pass, const HttpResponse& response) const;
  void hide_key(std::string& text) const;

  pb::ModelSettings settings_;
  Dialects& dialects_;
  Transport transport_;
  std::optional<Served> served_;
};

}  // namespace tripod::llm
