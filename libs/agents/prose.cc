#include "agents/prose.h"

#include <algorithm>
#include <set>

#include "base/ascii.h"
#include "base/lower_case.h"
#include "llm/fence.h"

namespace tripod::agents {
namespace {

constexpr std::string_view kArrow = ";->";
constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

// T1234 or T1234.001, if `text` starts with one.
std::string_view leading_technique(std::string_view text) {
  if ((text[0] != 'T' && text[0] != 't') || leading_digits(text.substr(1)) != 4) return {};
  const std::size_t part = text.substr(5).starts_with('.') ? leading_digits(text.substr(6)) : 0;
  return text.substr(0, part == 0 ? 5 : 6 + part);
}

bool in_name(char c) { return is_alphanumeric(c) || c == '_'; }

bool has_name(std::string_view text, std::string_view name) {
  for (auto at = text.find(name); at != kNowhere; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    // A descriptor's first letter is no part of the name.
    const bool starts = at == 0 || !in_name(text[at - 1]) || text[at - 1] == 'L';
    if (starts && (end == text.size() || !in_name(text[end]))) return true;
  }
  return false;
}

// Whether the name from `start` to `end` is written as code is, and not as an English word.
bool is_code(std::string_view text, std::size_t start, std::size_t end) {
  const std::string_view name = text.substr(start, end - start);
  const std::string_view before = text.substr(0, start);
  const std::string_view after = text.substr(end);
  if (is_digit(name[0]) || !leading_technique(name).empty()) return false;
  if (before.ends_with("->") || after.starts_with(kArrow)) return true;
  if (name.size() == 1) return false;  // As in "e.g."
  const bool is_member = before.ends_with('.') && start > 1 && before[start - 2] != '.';
  const bool has_member = after.size() > 1 && after[0] == '.' && in_name(after[1]);
  const bool is_called = after.starts_with('(') && !after.starts_with("(s)");
  const bool has_hump = is_lower(name[0]) && std::ranges::any_of(name, is_upper);
  return is_member || has_member || is_called || has_hump || name.find('_') != kNowhere;
}

bool names_are_shown(std::string_view sentence, std::string_view shown) {
  for (std::size_t start = 0, end = 0; start < sentence.size(); start = end + 1) {
    end = start;
    while (end < sentence.size() && in_name(sentence[end])) ++end;
    if (end > start && is_code(sentence, start, end) &&
        !has_name(shown, sentence.substr(start, end - start))) {
      return false;
    }
  }
  return true;
}

// Addresses, ports and phone numbers, which an analyst may act on.
bool numbers_are_shown(std::string_view sentence, std::string_view shown) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr int kFewestDigits = 4;
  for (std::size_t start = 0, end = 0;
       (start = sentence.find_first_of(kDigits, end)) != kNowhere;) {
    end = std::min(sentence.find_first_not_of("0123456789.", start), sentence.size());
    std::string_view number = sentence.substr(start, end - start);
    number = number.substr(0, number.find_last_of(kDigits) + 1);
    const bool is_in_name = start > 0 && in_name(sentence[start - 1]);
    if (!is_in_name && std::ranges::count_if(number, is_digit) >= kFewestDigits &&
        shown.find(number) == kNowhere) {
      return false;
    }
  }
  return true;
}

std::string with_straight_quotes(std::string_view text) {
  std::string plain(text);
  for (const auto& [curly, straight] : std::initializer_list<std::pair<std::string_view, char>>{
           {"\u201c", '"'}, {"\u201d", '"'}, {"\u2018", '\''}, {"\u2019", '\''}}) {
    for (std::size_t at = 0; (at = plain.find(curly, at)) != kNowhere;) {
      plain.replace(at, curly.size(), 1, straight);
    }
  }
  return plain;
}

bool quotations_are_shown(std::string_view sentence, std::string_view shown) {
  for (std::size_t open = 0; (open = sentence.find_first_of("\"`'", open)) != kNowhere; ++open) {
    if (open > 0 && in_name(sentence[open - 1])) continue;  // An apostrophe.
    const std::size_t close = std::min(sentence.find(sentence[open], open + 1), sentence.size());
    std::string_view quoted = sentence.substr(open + 1, close - open - 1);
    quoted = quoted.substr(0, quoted.find_last_not_of(".,;()") + 1);
    // A lone word, such as "suspicious", is a term.
    if (!std::ranges::all_of(quoted, is_lower) && shown.find(llm::neutralise(quoted)) == kNowhere) {
      return false;
    }
    open = close;
  }
  return true;
}

// In lower case, with one space before and after each word, and no punctuation.
std::string words_of(std::string_view text) {
  std::string words = " ";
  for (const char c : lower_case(text) + ' ') {
    const bool is_in_word = in_name(c) || (c & 0x80) != 0;
    if (is_in_word || !words.ends_with(' ')) words += is_in_word ? c : ' ';
  }
  return words;
}

std::string keep_if(std::string_view text, const auto& is_kept) {
  std::string kept;
  for (const std::string_view sentence : sentences(text)) {
    if (!is_kept(sentence)) continue;
    if (!kept.empty()) kept += ' ';
    kept += sentence;
  }
  return kept;
}

}  // namespace

std::vector<std::string_view> sentences(std::string_view text) {
  constexpr std::string_view kSpace = " \n";
  std::vector<std::string_view> found;
  for (std::size_t start = 0; (start = text.find_first_not_of(kSpace, start)) != kNowhere;) {
    std::size_t end = text.find_first_of(kSpace, start);
    while (end != kNowhere && text[end - 1] != '.' && text[end - 1] != '?' &&
           text[end - 1] != '!') {
      end = text.find_first_of(kSpace, end + 1);
    }
    found.push_back(text.substr(start, end - start));
    start = end;
  }
  return found;
}

std::string keep_shown(std::string_view text, std::string_view shown) {
  std::set<std::string_view> said;
  return keep_if(text, [&](std::string_view sentence) {
    return said.insert(sentence).second && names_are_shown(sentence, shown) &&
           numbers_are_shown(sentence, shown) &&
           quotations_are_shown(with_straight_quotes(sentence), shown);
  });
}

std::string without_echoes(std::string_view text, std::string_view prompt) {
  constexpr int kMostWordsByChance = 3;
  const std::string prompted = words_of(prompt);
  return keep_if(text, [&](std::string_view sentence) {
    const std::string words = words_of(sentence);
    const auto count = std::ranges::count(words, ' ') - 1;
    return count > 0 && (count <= kMostWordsByChance || prompted.find(words) == kNowhere);
  });
}

std::string keep_attributed(std::string_view text,
                            const google::protobuf::RepeatedPtrField<pb::Technique>& attributed,
                            const knowledge::Techniques& techniques) {
  return keep_if(text, [&](std::string_view sentence) {
    for (std::size_t i = 0; i < sentence.size(); ++i) {
      if (i > 0 && in_name(sentence[i - 1])) continue;
      const std::string_view id = leading_technique(sentence.substr(i));
      if (!id.empty() && std::ranges::count(attributed, id, &pb::Technique::id) == 0) return false;
    }
    return std::ranges::none_of(techniques.entries(), [&](const pb::TechniqueEntry& entry) {
      const std::string& name = entry.name();
      const auto covers = [&name](const pb::Technique& technique) {
        return technique.name().find(name) != kNowhere;
      };
      // A sentence's first word has a capital anyway.
      return sentence.find(name, name.find(' ') == kNowhere ? 1 : 0) != kNowhere &&
             std::ranges::none_of(attributed, covers);
    });
  });
}

}  // namespace tripod::agents
