// The bodies of chat completion requests and responses.
#pragma once

#include <string>

#include "llm/chat.h"
#include "llm/http.h"

namespace tripod::llm {

// Where backends differ in what they take.
struct Dialect {
  bool max_tokens = true;   // Otherwise max_completion_tokens.
  bool temperature = true;  // Otherwise the backend's own.
  bool json_schema = true;  // Otherwise json_object, with the schema in the prompt.

  // Gives up the feature that a backend's `complaint` names. False if it names none that is in use.
  bool give_way(std::string_view complaint);
};

std::string request_body(const Request& request, const std::string& model, const Dialect& dialect);

struct Reading {
  Result<Reply> reply;
  bool may_pass = false;  // The same request is worth sending again.
};

// An answer's text is not yet checked against the schema.
Reading read_response(const HttpResponse& response);

}  // namespace tripod::llm
