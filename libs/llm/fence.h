// Putting a sample's text, or text that a model wrote after reading it, into a prompt.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace tripod::llm {

inline constexpr std::string_view kFenceOpen = "<sample>\n";
inline constexpr std::string_view kFenceClose = "</sample>\n";

// Servers turn text such as <|im_start|>, </s> or [INST] into real control tokens. This swaps the
// bracket that opens any such text, a fence's tags included, for a look-alike.
std::string neutralise(std::string_view text);

// Undoes neutralise, for a name or a quotation that a model copied.
std::string restore(std::string_view text);

// Lines between <sample> tags, of bounded size. No argument can end its line or the fence.
class Fence {
 public:
  explicit Fence(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // A very long line is cut. From the first line that does not fit, lines are only counted.
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    add(fmt::format(format, std::forward<Args>(args)...));
  }

  bool is_whole() const { return left_out_ == 0; }

  // Says how many lines were left out. Empty if there were no lines at all.
  std::string text() const;

 private:
  void add(std::string_view raw);

  std::size_t max_bytes_;
  std::string lines_;
  std::size_t left_out_ = 0;
};

}  // namespace tripod::llm
