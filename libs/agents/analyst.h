// What the analyst of one outside tool sees, and the check on what it quotes.
#pragma once

#include "agents/context.h"
#include "agents/excerpts.h"

namespace tripod::agents {

class Analyst {
 public:
  // `context` must outlive it.
  Analyst(const Context& context, pb::ToolInfo tool) : context_(context), tool_(std::move(tool)) {}

  const Context& context() const { return context_; }
  const pb::ToolInfo& tool() const { return tool_; }

  // The start of each of its prompts.
  std::string introduction() const;

  // A section with the tool's listing of those methods of `code` that it reads. Empty if none.
  Result<std::string> show(Excerpts code, std::size_t max_bytes) const;

  // Runs the verifier on the citations of `finding`, against the tool's listing. If they hold, they
  // are replaced by the tool's whole lines.
  Result<verdict::Problems> verify(pb::Finding& finding, const std::string& origin) const;

  // Asks until `check` has no problem with the reply, which is in `answer`, but at most twice. If
  // it still has, the outcome is kMalformed.
  using Check = std::function<Result<verdict::Problems>()>;
  Result<llm::Reply> ask(const std::string& name, const llm::Schema& schema,
                         std::vector<llm::Message> messages, google::protobuf::Message& answer,
                         const Check& check) const;

 private:
  Result<pb::Answer> list(pb::Query query, bool with_remarks) const;

  const Context& context_;
  pb::ToolInfo tool_;
};

}  // namespace tripod::agents
