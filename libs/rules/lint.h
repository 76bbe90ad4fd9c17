// Refusing rules and capabilities that could never mean what their author intended.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "proto/rule.pb.h"
#include "rules/catalogue.h"
#include "rules/patterns.h"

namespace tripod::rules {

using RulesById = std::map<std::string, pb::Rule>;
using IsTechnique = std::function<bool(std::string_view id)>;

// The names that a rule may use.
struct Names {
  const Catalogue& catalogue;
  const RulesById& rules;
  const IsTechnique& is_technique;
};

// Also compiles the rule's patterns into `patterns`.
Result<> lint(const pb::Rule& rule, const Names& names, Patterns& patterns);

Result<> lint(const pb::Capability& capability);

}  // namespace tripod::rules
