#include "llm/budget.h"

#include <algorithm>

#include "llm/fence.h"

namespace tripod::llm {
namespace {

constexpr std::size_t kTokensPerMessage = 8;
constexpr std::size_t kShortestMessage = 600;  // Bytes. With less, no question is left to answer.
constexpr std::string_view kReceipt = "(These results were removed to save room.)";
constexpr std::string_view kCutNote = "(The rest was cut to save room.)\n";

// Keeps whole lines within `max_bytes`, and closes a fence that the cut would leave open.
void cut(std::string& text, std::size_t max_bytes) {
  const std::size_t line_end = text.rfind('\n', max_bytes - kFenceClose.size() - kCutNote.size());
  text.resize(line_end + 1);  // npos + 1 is 0.
  if (text.rfind(kFenceOpen) + 1 > text.rfind(kFenceClose) + 1) text += kFenceClose;
  text += kCutNote;
}

}  // namespace

std::size_t estimate_tokens(std::string_view text) {
  // Outside ASCII, a byte may well be a token.
  const auto wide =
      static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0x80) != 0; }));
  return wide + (text.size() - wide + kBytesPerToken - 1) / kBytesPerToken;
}

std::size_t estimate_tokens(const std::vector<Message>& messages) {
  std::size_t total = 0;
  for (const Message& message : messages) {
    total += estimate_tokens(message.content) + kTokensPerMessage;
  }
  return total;
}

std::optional<std::vector<Message>> fit(std::vector<Message> messages, std::size_t max_tokens) {
  const auto fits = [&] { return estimate_tokens(messages) <= max_tokens; };
  for (std::size_t i = 3; i + 1 < messages.size() && !fits(); i += 2) {
    if (messages[i].content.size() > kReceipt.size()) messages[i].content = kReceipt;
  }
  while (messages.size() > 4 && !fits()) messages.erase(messages.begin() + 2, messages.begin() + 4);
  while (!fits()) {
    const auto size = [](const Message& m) { return m.role == "user" ? m.content.size() : 0; };
    const auto longest = std::ranges::max_element(messages, {}, size);
    if (size(*longest) < kShortestMessage) return std::nullopt;
    cut(longest->content, size(*longest) * 7 / 8);
  }
  return messages;
}

}  // namespace tripod::llm
