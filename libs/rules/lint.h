// Refusing rules and capabilities that could never mean what their author intended.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "proto/rule.pb.h"
#include "rules/catalogue.h"

namespace tripod::rules {

using RulesById = std::map<std::string, pb::Rule>;
using IsTechnique = std::function<bool(std::string_view id)>;

// The names that a rule may use.
struct Names {
  const Catalogue& catalogue;
  const RulesById& rules;
  const IsTechnique& is_technique;
};

// The patterns and flows of a built-in rule are checked by the tests, and not at every start.
enum class Source { kBuiltIn, kFile };

Result<> lint(const pb::Rule& rule, const Names& names, Source source);

Result<> lint(const pb::Capability& capability);

}  // namespace tripod::rules
