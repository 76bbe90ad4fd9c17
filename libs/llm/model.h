// Getting a checked answer from a model.
#pragma once

#include <string>
#include <vector>

#include "llm/chat.h"
#include "llm/embeddings.h"
#include "proto/model.pb.h"
#include "proto/report.pb.h"

namespace tripod::llm {

// One task's use of a model. Not for sharing between threads.
class Model {
 public:
  // No call is made whose prompt, by estimate, and longest reply could take it past `allowance`.
  Model(pb::ModelSettings settings, Chat chat, std::uint32_t allowance = UINT32_MAX);

  // Fits `messages` to the context and asks. Only if the outcome is kAnswered is `answer` set, from
  // JSON that conforms to `schema`, whose keys are fields of `answer`; the text is then that JSON.
  //
  // After a cut, blank or malformed reply the model is told so and asked once more. After an
  // overflow the prompt is made smaller, for later questions too; if it cannot be, that is an
  // Error. A question that the allowance cannot pay for has the outcome kNoTokens.
  Result<Reply> ask(const std::string& name, const Schema& schema, std::vector<Message> messages,
                    google::protobuf::Message& answer);

  // As llm::embed. Its tokens are not counted.
  Result<Vectors> embed(const std::vector<std::string>& texts);

  // How many tokens of prompt the context and the allowance have room for, and about how many
  // bytes.
  std::size_t prompt_tokens() const;
  std::size_t prompt_bytes() const;

  // Of the allowance. A recorded call counts as it did when it was made.
  std::uint32_t spent() const;
  std::size_t left() const;

  const pb::ModelSettings& settings() const { return settings_; }
  // Of every call so far, whatever its outcome. Estimated where the backend gave no count.
  const pb::Usage& usage() const { return usage_; }
  // Whether `ask` or `embed` has returned an Error.
  bool backend_failed() const { return backend_failed_; }

 private:
  Result<Reply> send(Request& request, const std::vector<Message>& messages);
  void count(const Request& request, const Reply& reply);
  std::size_t affordable_prompt() const;

  pb::ModelSettings settings_;
  Chat chat_;
  std::uint32_t reply_tokens_;
  std::size_t prompt_tokens_;
  std::uint32_t allowance_;
  std::size_t percent_ = 100;  // The backend's count of a prompt against ours, if it is higher.
  pb::Usage usage_;
  bool backend_failed_ = false;
};

}  // namespace tripod::llm
