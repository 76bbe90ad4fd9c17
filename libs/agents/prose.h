// A model's prose can name what its citations could not. This keeps such names out of a report.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "proto/task.pb.h"

namespace tripod::agents {

// Split after each full stop, question mark or exclamation mark that a space or line break follows.
std::vector<std::string_view> sentences(std::string_view text);

// The techniques and methods that a text may name.
class Grounds {
 public:
  // `finding` must have been verified.
  void add(const pb::Finding& finding);
  void add(const pb::Lead& lead);
  // Rules out a technique's name too, as a proper noun. `name` must outlive this.
  void forbid(std::string_view name) { forbidden_.push_back(name); }

  // `text` without the sentences that name another technique id or Lpkg/Class;->method.
  std::string keep_grounded(std::string_view text) const;

 private:
  void add(std::string_view method);
  bool is_grounded(std::string_view sentence) const;

  std::set<std::string, std::less<>> techniques_;
  std::set<std::string> methods_;  // Without prototypes.
  std::vector<std::string_view> forbidden_;
};

}  // namespace tripod::agents
