#include "rules/patterns.h"

#include <re2/re2.h>

#include <mutex>
#include <unordered_map>

#include "base/text.h"

namespace tripod::rules {

Result<> check_pattern(const std::string& pattern) {
  if (pattern.empty()) return {};
  const RE2 compiled(pattern, RE2::Quiet);
  if (compiled.ok()) return {};
  return fail("the pattern '{}' is not valid RE2: {}", printable(pattern),
              printable(compiled.error()));
}

struct Patterns::Compiled {
  const RE2& of(const std::string& pattern) {
    const std::lock_guard lock(mutex);
    return by_text.try_emplace(pattern, pattern, RE2::Quiet).first->second;
  }

  std::mutex mutex;
  std::unordered_map<std::string, const RE2> by_text;
};

Patterns::Patterns() : compiled_(std::make_shared<Compiled>()) {}

bool Patterns::found(const std::string& pattern, const std::string& text) const {
  return pattern.empty() || RE2::PartialMatch(text, compiled_->of(pattern));
}

}  // namespace tripod::rules
