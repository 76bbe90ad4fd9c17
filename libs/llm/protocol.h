// The bodies of chat completion requests and responses.
#pragma once

#include <string>

#include "llm/chat.h"
#include "llm/http.h"
#include "proto/model.pb.h"

namespace tripod::llm {

// Where backends differ in what they take.
struct Dialect {
  static Dialect of(pb::ModelSettings::Backend backend);

  // Gives up the feature that a backend's `complaint` names. False if it names none that is in use.
  bool give_way(std::string_view complaint);

  pb::ModelSettings::Backend backend = pb::ModelSettings::generic;
  bool max_tokens = true;   // Otherwise max_completion_tokens.
  bool temperature = true;  // Otherwise the backend's own.
  bool json_schema = true;  // Otherwise json_object, with the schema in the prompt.
  bool reasoning = true;    // Otherwise nothing is said of it.
};

std::string request_body(const Request& request, const pb::ModelSettings& settings,
                         const Dialect& dialect);

struct Reading {
  Result<Reply> reply;
  bool may_pass = false;  // The same request is worth sending again.
  std::string complaint;  // If the backend found fault with the request's form.
};

// An answer's text is not yet checked against the schema. That of any other Reply holds none of the
// backend's own words, since it can reach a report.
Reading read_response(const HttpResponse& response);

// Whether a request that got this HTTP status may succeed later.
bool is_passing(int status);

}  // namespace tripod::llm
