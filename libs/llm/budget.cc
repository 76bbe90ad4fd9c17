#include "llm/budget.h"

#include <algorithm>

#include "base/ascii.h"
#include "llm/fence.h"

namespace tripod::llm {
namespace {

constexpr std::size_t kTokensPerMessage = 8;
constexpr std::size_t kShortestMessage = 600;  // Bytes. With less, no question is left to answer.
constexpr std::string_view kReceipt = "(Removed to save room; ask again if you need it.)\n";
constexpr std::string_view kCutNote = "(The rest was cut to save room.)\n";

// Keeps whole lines within `max_bytes`, and closes a fence that the cut would leave open.
void cut(std::string& text, std::size_t max_bytes) {
  const std::size_t line_end = text.rfind('\n', max_bytes - kFenceClose.size() - kCutNote.size());
  text.resize(line_end + 1);  // npos + 1 is 0.
  if (text.rfind(kFenceOpen) + 1 > text.rfind(kFenceClose) + 1) text += kFenceClose;
  text += kCutNote;
}

std::string receipt_for(std::string_view results) {
  std::string receipt;
  for (std::size_t open = 0; (open = results.find(kFenceOpen)) != std::string_view::npos;) {
    receipt.append(results.substr(0, open)).append(kReceipt);
    const std::size_t close = results.find(kFenceClose, open);
    if (close == std::string_view::npos) return receipt;
    results.remove_prefix(close + kFenceClose.size());
  }
  return receipt.append(results);
}

}  // namespace

std::size_t estimate_tokens(std::string_view text) {
  constexpr std::size_t kLettersPerToken = 4;
  std::size_t tokens = 0;
  std::size_t letters = 0;  // Since the word, or the hump of a name, began.
  char before = '\n';
  for (const char c : text) {
    if (!is_letter(c) || (is_lower(before) && !is_lower(c))) letters = 0;
    if (is_letter(c)) {
      // A word takes the space before it along.
      if (letters++ % kLettersPerToken == 0 && before != ' ') ++tokens;
    } else if (c != ' ' || before != ' ') {
      ++tokens;
    }
    before = c;
  }
  return tokens;
}

std::size_t estimate_tokens(const std::vector<Message>& messages) {
  std::size_t total = 0;
  for (const Message& message : messages) {
    total += estimate_tokens(message.content) + kTokensPerMessage;
  }
  return total;
}

std::vector<Message> shed(std::vector<Message> messages, std::size_t max_tokens) {
  const auto fits = [&] { return estimate_tokens(messages) <= max_tokens; };
  for (std::size_t i = 3; i + 1 < messages.size() && !fits(); i += 2) {
    std::string receipt = receipt_for(messages[i].content);
    if (receipt.size() < messages[i].content.size()) messages[i].content = std::move(receipt);
  }
  while (messages.size() > 4 && !fits()) messages.erase(messages.begin() + 2, messages.begin() + 4);
  return messages;
}

std::optional<std::vector<Message>> fit(std::vector<Message> messages, std::size_t max_tokens) {
  messages = shed(std::move(messages), max_tokens);
  while (estimate_tokens(messages) > max_tokens) {
    const auto size = [](const Message& m) { return m.role == "user" ? m.content.size() : 0; };
    const auto longest = std::ranges::max_element(messages, {}, size);
    if (size(*longest) < kShortestMessage) return std::nullopt;
    cut(longest->content, size(*longest) * 7 / 8);
  }
  return messages;
}

}  // namespace tripod::llm
