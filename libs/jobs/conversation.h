// A job whose inquiries are an analyst's questions, one at a time.
#pragma once

#include <string>

#include "base/result.h"
#include "proto/conversation.pb.h"

namespace tripod::jobs {

inline constexpr std::size_t kMaxQuestionBytes = 2000;

std::string conversation_id(const std::string& sha256, const pb::ModelSettings& model);

// Makes `job`, which may be empty, a conversation with the request's question last. open() it next.
// A question that had failed is dropped; one that is still being answered is an Error.
Result<> add_question(const pb::ConversationRequest& request, pb::Job& job);

// For an inquiry that has ended.
pb::Exchange exchange_of(const pb::Job& job, const pb::Inquiry& inquiry);

pb::Conversation conversation_of(const pb::Job& job);

}  // namespace tripod::jobs
