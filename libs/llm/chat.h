// One exchange with a model. Agents see only the Chat function, so a test, a recording or a cache
// can stand in for the backend.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "llm/schema.h"

namespace tripod::llm {

struct Message {
  std::string role;  // system, user or assistant
  std::string content;
};

struct Request {
  std::string name;  // Of the schema: which agent asks.
  Schema schema;
  std::vector<Message> messages;
  std::uint32_t max_reply_tokens = 0;
};

enum class Outcome {
  kAnswered,
  kRefused,
  kCut,  // By the limit on the reply's tokens.
  kBlank,
  kMalformed,  // Not JSON of the schema's shape.
  kFailed,     // The backend took the request, and then reported an error.
  kOverflow,   // The prompt did not fit the backend's context.
  kNoTokens,   // Never from a Chat: the allowance could not pay for the request.
};

struct Reply {
  Outcome outcome = Outcome::kAnswered;
  // The model's words if it answered. Otherwise what went wrong, as a sentence fragment.
  std::string text;
  std::uint32_t prompt_tokens = 0;
  std::uint32_t completion_tokens = 0;
  std::uint32_t cached_prompt_tokens = 0;  // Those of the prompt that the backend had cached.
  std::optional<double> cost;              // If the backend says.
  // For the transcript only.
  std::string unusable_words;
  std::string reasoning;
  std::string answered_by;
};

// An Error means that the backend cannot be reached, or would turn down any request.
using Chat = std::function<Result<Reply>(const Request&)>;

}  // namespace tripod::llm
