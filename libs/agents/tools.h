// What an Explorer can look up.
#pragma once

#include <string>
#include <vector>

#include "agents/context.h"
#include "knowledge/retriever.h"
#include "proto/replies.pb.h"

namespace tripod::agents {

// One for each Query, and `techniques`; less what an ablation takes away.
std::vector<std::string> tool_names(const pb::ModelSettings& model);

// The techniques that fit `query`, as lines of a prompt. They are added to thread.retrieved.
Result<std::string> retrieve(const Context& context, const knowledge::Retriever& retriever,
                             std::string_view query, pb::Thread& thread);

// What `action` finds in the lead's code, in about `max_bytes` at most. Finding nothing is a
// result; an Error means that no extractor or embeddings backend answered.
Result<std::string> use_tool(const pb::Action& action, const Context& context,
                             const knowledge::Retriever& retriever, std::size_t max_bytes,
                             pb::Thread& thread);

}  // namespace tripod::agents
