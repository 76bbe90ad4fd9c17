// The regular expressions of a set of rules, each compiled when it is first needed.
#pragma once

#include <memory>
#include <string>

#include "base/result.h"

namespace tripod::rules {

Result<> check_pattern(const std::string& pattern);

// Threads may share it.
class Patterns {
 public:
  Patterns();

  // Whether `pattern`, which must be valid, occurs in `text`. The empty pattern always does.
  bool found(const std::string& pattern, const std::string& text) const;

 private:
  struct Compiled;
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace tripod::rules
