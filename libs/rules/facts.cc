#include "rules/facts.h"

#include <algorithm>
#include <set>

namespace tripod::rules {
namespace {

using Routes = google::protobuf::RepeatedPtrField<pb::Route>;

std::set<std::string_view> scope_names(pb::Condition::Scope scope, const Routes& routes,
                                       const std::vector<std::string_view>& methods) {
  if (scope == pb::Condition::method) return {methods.begin(), methods.end()};
  std::set<std::string_view> names;
  if (scope == pb::Condition::entry) {
    for (const pb::Route& route : routes) names.insert(entry_name(route));
  } else {
    for (const auto method : methods) names.insert(method.substr(0, method.find_first_of("$;")));
  }
  return names;
}

}  // namespace

std::vector<const pb::Bundle*> with_children(const pb::Bundle& bundle) {
  std::vector<const pb::Bundle*> all{&bundle};
  for (const pb::Bundle& child : bundle.children()) all.push_back(&child);
  return all;
}

bool can_run(const pb::MethodFacts& method, const pb::Bundle& bundle) {
  return !method.routes().empty() || method.script() || bundle.app().package().empty();
}

std::vector<Use> uses_in(const pb::MethodFacts& method) {
  std::vector<Use> uses;
  uses.reserve(method.calls_size() + method.strings_size());
  for (const pb::Call& call : method.calls()) uses.push_back({&method, &call, nullptr});
  for (const pb::StringUse& string : method.strings()) uses.push_back({&method, nullptr, &string});
  return uses;
}

const std::string& entry_name(const pb::Route& route) {
  return route.entry().component().empty() ? route.entry().method() : route.entry().component();
}

Facts Facts::of(const pb::Bundle& bundle) {
  Facts facts;
  for (const bool library : {false, true}) {
    for (const pb::MethodFacts& method : bundle.methods()) {
      if (method.library() != library) continue;
      for (const Use& use : uses_in(method)) facts.uses[use.capability()].push_back(use);
    }
  }
  for (const pb::Flow& flow : bundle.flows()) facts.flows.push_back(&flow);
  std::ranges::stable_sort(facts.flows, {}, [](const pb::Flow* flow) {
    return std::pair(flow->implicit(), flow->library());
  });
  return facts;
}

std::map<std::string_view, Facts> Facts::split(pb::Condition::Scope scope) const {
  std::map<std::string_view, Facts> parts;
  for (const auto& [capability, list] : uses) {
    for (const Use& use : list) {
      for (const auto name : scope_names(scope, use.method->routes(), {use.method->method()})) {
        parts[name].uses[capability].push_back(use);
      }
    }
  }
  for (const pb::Flow* flow : flows) {
    std::vector<std::string_view> methods{flow->source().method(), flow->sink().method()};
    for (const pb::CodePoint& step : flow->steps()) methods.emplace_back(step.method());
    for (const auto name : scope_names(scope, flow->routes(), methods)) {
      parts[name].flows.push_back(flow);
    }
  }
  for (auto& [name, part] : parts) part.entry = scope == pb::Condition::entry ? name : entry;
  return parts;
}

}  // namespace tripod::rules
