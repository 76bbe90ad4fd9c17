// Keeping a conversation inside a model's context. Some backends would otherwise drop part of it
// without a word.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "llm/chat.h"

namespace tripod::llm {

inline constexpr std::size_t kBytesPerToken = 3;  // Of code, which is denser than prose.

// Made without a tokenizer, and meant to be high.
std::size_t estimate_tokens(std::string_view text);
std::size_t estimate_tokens(const std::vector<Message>& messages);

// `messages` are the system's and then the user's and the assistant's in turn, ending with the
// user's. Until they fit, this replaces older tool results with receipts, then drops older turns,
// and then cuts lines from the end of the longest user message. Nothing if they still do not fit.
std::optional<std::vector<Message>> fit(std::vector<Message> messages, std::size_t max_tokens);

}  // namespace tripod::llm
