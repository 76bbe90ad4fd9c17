#include "rules/patterns.h"

#include <re2/re2.h>

#include "base/text.h"

namespace tripod::rules {

Result<> Patterns::add(const std::string& pattern) {
  if (pattern.empty() || compiled_.contains(pattern)) return {};
  auto compiled = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!compiled->ok()) {
    return fail("the pattern '{}' is not valid RE2: {}", printable(pattern),
                printable(compiled->error()));
  }
  compiled_.emplace(pattern, std::move(compiled));
  return {};
}

bool Patterns::found(const std::string& pattern, const std::string& text) const {
  return pattern.empty() || RE2::PartialMatch(text, *compiled_.at(pattern));
}

}  // namespace tripod::rules
