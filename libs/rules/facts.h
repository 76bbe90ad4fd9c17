// A Bundle's code facts, indexed for matching. Everything here points into the Bundle.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proto/rule.pb.h"

namespace tripod::rules {

// The sample's own Bundle, and then those of the apps inside it.
std::vector<const pb::Bundle*> with_children(const pb::Bundle& bundle);

// Whether a route reaches `method`, it is a script, or `bundle` is a DEX, any method of which its
// loader may call.
bool can_run(const pb::MethodFacts& method, const pb::Bundle& bundle);

// A catalogued call or string. Exactly one of `call` and `string` is set.
struct Use {
  const pb::MethodFacts* method = nullptr;
  const pb::Call* call = nullptr;
  const pb::StringUse* string = nullptr;

  const pb::CodePoint& at() const { return call != nullptr ? call->at() : string->at(); }
  const std::string& capability() const {
    return call != nullptr ? call->capability() : string->capability();
  }
};

std::vector<Use> uses_in(const pb::MethodFacts& method);

// The component that a route starts in, or failing that its first method.
const std::string& entry_name(const pb::Route& route);

// The facts of a whole app, or of one method, class or entry of it.
struct Facts {
  static Facts of(const pb::Bundle& bundle);

  // By name. A flow belongs to the methods and classes of both its ends.
  std::map<std::string_view, Facts> split(pb::Condition::Scope scope) const;

  std::map<std::string_view, std::vector<Use>> uses;  // By capability; the app's own code first.
  std::vector<const pb::Flow*> flows;                 // Likewise, and explicit before implicit.
  std::string_view entry;                             // If set, only routes from it count.
};

}  // namespace tripod::rules
