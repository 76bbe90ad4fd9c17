// The regular expressions of a set of rules, each compiled once.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/result.h"

namespace re2 {
class RE2;
}

namespace tripod::rules {

class Patterns {
 public:
  Result<> add(const std::string& pattern);

  // Whether `pattern`, which has been added, occurs in `text`. The empty pattern always does.
  bool found(const std::string& pattern, const std::string& text) const;

 private:
  std::map<std::string, std::shared_ptr<const re2::RE2>> compiled_;
};

}  // namespace tripod::rules
