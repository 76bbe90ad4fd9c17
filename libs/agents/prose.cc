#include "agents/prose.h"

#include <algorithm>

namespace tripod::agents {
namespace {

constexpr std::string_view kArrow = ";->";
constexpr std::size_t kNowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

// T1234 or T1234.001, if `text` starts with one.
std::string_view leading_technique(std::string_view text) {
  if ((text[0] != 'T' && text[0] != 't') || leading_digits(text.substr(1)) != 4) return {};
  const std::size_t part = text.substr(5).starts_with('.') ? leading_digits(text.substr(6)) : 0;
  return text.substr(0, part == 0 ? 5 : 6 + part);
}

// Whether the arrow at `arrow` in `text` is that of `method`.
bool is_at(std::string_view text, std::size_t arrow, std::string_view method) {
  const std::size_t before = method.find(kArrow);
  if (before > arrow || !text.substr(arrow - before).starts_with(method)) return false;
  const std::string_view after = text.substr(arrow - before + method.size());
  return after.empty() || !(is_letter(after[0]) || is_digit(after[0]));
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

void Grounds::add(std::string_view method) { methods_.emplace(method.substr(0, method.find('('))); }

void Grounds::add(const pb::Finding& finding) {
  for (const pb::Technique& technique : finding.techniques()) techniques_.insert(technique.id());
  for (const pb::Evidence& evidence : finding.evidence()) {
    add(evidence.method());
    add(evidence.api());
    for (const pb::CodePoint& point : evidence.route().path()) add(point.method());
    for (const pb::CodePoint& point : evidence.steps()) add(point.method());
  }
}

void Grounds::add(const pb::Lead& lead) {
  for (const pb::MethodFacts& facts : lead.methods()) {
    add(facts.method());
    for (const pb::Call& call : facts.calls()) add(call.at().api());
  }
}

bool Grounds::is_grounded(std::string_view sentence) const {
  for (std::size_t i = 0; i < sentence.size(); ++i) {
    const std::string_view rest = sentence.substr(i);
    const bool starts_word = i == 0 || !(is_letter(sentence[i - 1]) || is_digit(sentence[i - 1]));
    const std::string_view id = starts_word ? leading_technique(rest) : "";
    if (!id.empty() && !techniques_.contains(id)) return false;
    const auto is_here = [&](const std::string& method) { return is_at(sentence, i, method); };
    if (rest.starts_with(kArrow) && std::ranges::none_of(methods_, is_here)) return false;
  }
  // A sentence's first word has a capital anyway.
  return std::ranges::none_of(forbidden_, [sentence](std::string_view name) {
    return sentence.find(name, name.find(' ') == kNowhere ? 1 : 0) != kNowhere;
  });
}

std::string Grounds::keep_grounded(std::string_view text) const {
  std::string kept;
  for (const std::string_view sentence : sentences(text)) {
    if (!is_grounded(sentence)) continue;
    if (!kept.empty()) kept += ' ';
    kept += sentence;
  }
  return kept;
}

}  // namespace tripod::agents
