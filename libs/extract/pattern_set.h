// Searching many short strings for many regular expressions.
#pragma once

#include <re2/filtered_re2.h>

#include <bitset>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"

namespace tripod::extract {

// One automaton for all the patterns takes longer to build than an app's strings take to read. So
// RE2 says which words each pattern needs, and a pattern runs only on strings that hold them.
class PatternSet {
 public:
  // Patterns are numbered from 0, and one that is not valid takes no number.
  Result<> add(const std::string& pattern);
  // Once, after the last add().
  void compile();

  // The numbers of the patterns that occur in `text`, in order.
  std::vector<int> match(std::string_view text) const;

 private:
  static constexpr std::size_t kHeadBytes = 3;
  static std::uint16_t head_of(std::string_view word);
  std::vector<int> words_in(std::string_view text) const;

  re2::FilteredRE2 patterns_{kHeadBytes};
  std::vector<std::string> words_;  // In lower case.
  std::bitset<1 << 16> heads_;
  std::unordered_multimap<std::uint16_t, int> words_by_head_;
  std::vector<int> foreign_words_;  // Those that are not ASCII.
  std::vector<int> wordless_;       // Patterns that need no word.
};

}  // namespace tripod::extract
