// What a model backend sends: a completion, an error, and the pages that say what it serves.
#include "base/text.h"
#include "fuzz/fuzzer.h"
#include "llm/protocol.h"
#include "llm/served.h"

void tripod::fuzz(const Buffer& input) {
  const std::string body(as_text(input.bytes()));
  const llm::Schema schema = llm::Schema::object(
      {{"notes", llm::Schema::list(llm::Schema::text(5), 2)}, {"offset", llm::Schema::number()}});
  for (const int status : {200, 400, 503}) {
    const Result<llm::Reply> reply = llm::read_response({status, body}).reply;
    if (!reply) continue;
    // These are stored in Protobuf strings.
    for (const std::string& text : {reply->text, reply->unusable_words, reply->reasoning}) {
      if (to_utf8(text) != text) std::abort();
    }
    if (reply->outcome != llm::Outcome::kAnswered) continue;
    if (status != 200) std::abort();
    const Result<std::string> json = schema.conform(reply->text);
    if (json && schema.conform(*json).value_or("") != *json) std::abort();
  }
  pb::ModelSettings settings;
  settings.set_url("http://backend.invalid/v1");
  settings.set_name("m");
  const llm::Look look = [&](const std::string&) -> const std::string& { return body; };
  llm::find_served(settings, look);
  llm::ollama_context(settings, look);
}
