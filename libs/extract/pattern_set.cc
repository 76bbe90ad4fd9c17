#include "extract/pattern_set.h"

#include <algorithm>
#include <numeric>

#include "base/lower_case.h"

namespace tripod::extract {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

// The only other letters whose case RE2 may fold to ASCII: the Kelvin sign, long s and dotted I.
bool may_fold_to_ascii(std::string_view text) {
  return text.find("\u212a") != text.npos || text.find("\u017f") != text.npos ||
         text.find("\u0130") != text.npos;
}

}  // namespace

Result<> PatternSet::add(const std::string& pattern) {
  int number = 0;
  if (patterns_.Add(pattern, RE2::Quiet, &number) == RE2::NoError) return {};
  return fail("{}", RE2(pattern, RE2::Quiet).error());
}

void PatternSet::compile() {
  if (patterns_.NumRegexps() == 0) return;
  patterns_.Compile(&words_);
  patterns_.AllPotentials({}, &wordless_);
  for (int i = 0; const std::string& word : words_) {
    if (!is_ascii(word)) foreign_words_.push_back(i);
    heads_.set(head_of(word));
    words_by_head_.emplace(head_of(word), i++);
  }
}

std::uint16_t PatternSet::head_of(std::string_view word) {
  return static_cast<std::uint16_t>((word[0] * 41 + word[1]) * 41 + word[2]);
}

std::vector<int> PatternSet::words_in(std::string_view text) const {
  const std::string lower = lower_case(text);
  std::vector<int> found;
  for (std::string_view rest = lower; rest.size() >= kHeadBytes; rest.remove_prefix(1)) {
    if (!heads_[head_of(rest)]) continue;
    const auto [first, last] = words_by_head_.equal_range(head_of(rest));
    for (auto word = first; word != last; ++word) {
      if (rest.starts_with(words_[word->second])) found.push_back(word->second);
    }
  }
  return found;
}

std::vector<int> PatternSet::match(std::string_view text) const {
  std::vector<int> matched;
  std::vector<int> words = words_in(text);
  const bool is_plain = is_ascii(text);
  // The words were folded as Unicode, which lower_case() does not do.
  if (!is_plain) words.insert(words.end(), foreign_words_.begin(), foreign_words_.end());
  if (!is_plain && may_fold_to_ascii(text)) {
    matched.resize(patterns_.NumRegexps());
    std::iota(matched.begin(), matched.end(), 0);
  } else if (words.empty()) {
    matched = wordless_;
  } else {
    patterns_.AllPotentials(words, &matched);
  }
  std::erase_if(matched, [&](int number) {
    return !RE2::PartialMatch({text.data(), text.size()}, patterns_.GetRE2(number));
  });
  return matched;
}

}  // namespace tripod::extract
