#include "llm/fence.h"

#include <algorithm>

#include "base/text.h"

namespace tripod::llm {
namespace {

constexpr std::size_t kMaxLineBytes = 1000;
constexpr std::string_view kAngle = "\u2039";
constexpr std::string_view kSquare = "\u27e6";

// `rest` follows a '<'. Comparisons, shifts and constructors' names are left as they are.
bool opens_angle_token(std::string_view rest) {
  return !rest.empty() && rest[0] != ' ' && rest[0] != '=' && rest[0] != '<' &&
         !rest.starts_with("init>") && !rest.starts_with("clinit>");
}

// `rest` follows a '['. Tokens are like [INST], [/TOOL_CALLS], [gMASK] and [|user|]; array types
// and indexes are not.
bool opens_square_token(std::string_view rest) {
  constexpr std::size_t kLongestToken = 32;
  if (rest.starts_with('|')) return true;
  const std::size_t end = rest.substr(0, kLongestToken).find_first_of("] ;[");
  if (end == std::string_view::npos || rest[end] != ']') return false;
  return std::ranges::count_if(rest.substr(0, end), [](char c) { return c >= 'A' && c <= 'Z'; }) >=
         3;
}

}  // namespace

std::string neutralise(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '<' && opens_angle_token(text.substr(i + 1))) {
      out += kAngle;
    } else if (text[i] == '[' && opens_square_token(text.substr(i + 1))) {
      out += kSquare;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string restore(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const bool is_angle = text.starts_with(kAngle);
    const bool is_square = text.starts_with(kSquare);
    out += is_angle ? '<' : is_square ? '[' : text[0];
    text.remove_prefix(is_angle ? kAngle.size() : is_square ? kSquare.size() : 1);
  }
  return out;
}

void Fence::add(std::string_view raw) {
  if (left_out_ == 0) {
    const std::string safe = neutralise(shorten(printable(raw), kMaxLineBytes));
    if (lines_.size() + safe.size() < max_bytes_) {
      lines_ += safe + '\n';
      return;
    }
  }
  ++left_out_;
}

std::string Fence::text() const {
  std::string text = lines_.empty() ? "" : fmt::format("{}{}{}", kFenceOpen, lines_, kFenceClose);
  if (left_out_ > 0) text += fmt::format("({} more lines are not shown)\n", left_out_);
  return text;
}

}  // namespace tripod::llm
