// Keeping a conversation inside a model's context. Some backends would otherwise drop part of it
// without a word.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "llm/chat.h"

namespace tripod::llm {

inline constexpr std::size_t kBytesPerToken = 3;  // Of code, which is denser than prose.

// Made without a tokenizer, and meant to be high: every digit, mark and byte outside ASCII counts
// as a token, and so do every four letters of a word.
std::size_t estimate_tokens(std::string_view text);
std::size_t estimate_tokens(const std::vector<Message>& messages);

// `messages` are the system's and then the user's and the assistant's in turn, ending with the
// user's. Until they fit, this cuts older tool results to receipts, which keep what stood outside
// the fences, and then drops older turns. The first question and the last are left whole.
std::vector<Message> shed(std::vector<Message> messages, std::size_t max_tokens);

// Sheds, and then cuts lines from the end of the longest user message. Nothing if the messages
// still do not fit.
std::optional<std::vector<Message>> fit(std::vector<Message> messages, std::size_t max_tokens);

}  // namespace tripod::llm
