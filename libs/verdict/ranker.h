// The candidate ranker's whole work: from a Bundle to verified rule findings and ranked leads.
#pragma once

#include <filesystem>

#include "knowledge/techniques.h"
#include "proto/task.pb.h"
#include "rules/rule_set.h"

namespace tripod::verdict {

// Immutable, so threads may share it.
class Ranker {
 public:
  // The arguments are the settings of those names.
  static Result<Ranker> load(const std::filesystem::path& overrides = {},
                             const std::filesystem::path& data_dir = {});

  // A technique without evidence of its minimum grade is left off its finding, whose review says
  // so. A citation that fails is a fault in the engine, and an Error: no alert is dropped quietly.
  Result<pb::Ranking> rank(const pb::Bundle& bundle) const;

  const rules::RuleSet& rules() const { return rules_; }

 private:
  knowledge::Techniques techniques_;
  rules::RuleSet rules_;
};

}  // namespace tripod::verdict
