#include "knowledge/terms.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"

namespace tripod::knowledge {
namespace {

constexpr auto kStopWords = std::to_array<std::string_view>(
    {"a",     "also", "an",    "and",  "any",   "are",  "as",   "at",  "be",   "been",
     "by",    "can",  "for",   "from", "get",   "has",  "have", "if",  "in",   "into",
     "is",    "it",   "its",   "not",  "of",    "on",   "or",   "s",   "so",   "such",
     "that",  "the",  "their", "them", "then",  "this", "to",   "use", "used", "uses",
     "using", "was",  "what",  "when", "which", "with"});

// Enough for "encrypts", "encrypted" and "encryption" to meet; the stems need not be words.
std::string stem(std::string word) {
  const auto strip = [&word](std::string_view suffix) {
    const bool fits = word.size() >= suffix.size() + 3 && word.ends_with(suffix);
    if (fits) word.resize(word.size() - suffix.size());
    return fits;
  };
  if (strip("ies") || strip("ied")) return word + 'y';
  if (!word.ends_with("ss")) strip("s");
  if (strip("ing") || strip("ed")) {
    const char last = word.back();
    const bool doubled = last == word[word.size() - 2] && last != 'l' && last != 's';
    if (doubled && word.size() > 3) word.pop_back();
  } else if (!strip("ion")) {
    strip("e");
  }
  return word;
}

void add_term(std::string_view word, std::vector<std::string>& terms) {
  std::string lower(word);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  if (std::ranges::find(kStopWords, lower) == kStopWords.end()) terms.push_back(stem(lower));
}

}  // namespace

std::vector<std::string> terms_of(std::string_view text) {
  std::vector<std::string> terms;
  for (auto at = text.begin();
       (at = std::find_if(at, text.end(), is_alphanumeric)) != text.end();) {
    const std::string_view word(at, std::find_if_not(at, text.end(), is_alphanumeric));
    at += word.size();
    add_term(word, terms);
    std::size_t part = 0;
    for (std::size_t i = 1; i < word.size(); ++i) {
      if (!is_lower(word[i - 1]) || !is_upper(word[i])) continue;
      add_term(word.substr(part, i - part), terms);
      part = i;
    }
    if (part > 0) add_term(word.substr(part), terms);
  }
  return terms;
}

}  // namespace tripod::knowledge
