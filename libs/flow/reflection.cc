#include "flow/reflection.h"

#include <algorithm>

#include "base/split.h"
#include "flow/lookups.h"

namespace tripod::flow {
namespace {

constexpr std::size_t kShortestTellingName = 9;
constexpr std::size_t kMaxNamesakes = 4;

// With the class unknown, `open` or `getText` could be anything, but `lockNow` could not.
bool is_telling(std::string_view name) {
  const bool has_two_words =
      std::ranges::any_of(name, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  return name.size() >= kShortestTellingName ||
         (has_two_words && !name.starts_with("get") && !name.starts_with("set"));
}

std::vector<MethodId> app_targets(const program::Hierarchy& hierarchy, const ReflectiveCall& call) {
  const program::Program& program = hierarchy.program();
  const TypeId owner = hierarchy.find(call.owner);
  std::vector<MethodId> targets;
  if (const program::Class* defined = call.name.empty() ? program.find_class(owner) : nullptr) {
    for (const dex::DefinedMethod& method : defined->methods) {
      if ((method.access & (dex::kConstructor | dex::kSynthetic)) == 0)
        targets.push_back({method.index});
    }
  }
  for (const MethodId id : hierarchy.methods_named(program.find_string(call.name))) {
    const TypeId defining = program.method(id).owner;
    if (program.definition(id) == nullptr) continue;
    if (call.owner.empty() || hierarchy.is_a(owner, defining) ||
        (owner && hierarchy.is_a(defining, owner))) {
      targets.push_back(id);
    }
  }
  if (targets.size() > (call.owner.empty() ? kMaxNamesakes : 8 * kMaxNamesakes)) targets.clear();
  return targets;
}

}  // namespace

bool ReflectiveCall::is(std::string_view api, const program::Hierarchy& hierarchy) const {
  const auto [api_owner, member] = split_once(api, "->");
  const std::string_view api_name = split_once(member, "(").first;
  const bool is_prefix = api_name.ends_with('*');
  if (is_prefix ? !name.starts_with(api_name.substr(0, api_name.size() - 1)) : api_name != name)
    return false;
  if (owner.empty()) return !is_prefix && is_telling(name);
  return owner == api_owner || hierarchy.is_a(hierarchy.find(owner), hierarchy.find(api_owner));
}

Reflection find_reflection(Constants& constants) {
  const program::Hierarchy& hierarchy = constants.hierarchy();
  const program::Program& program = hierarchy.program();
  const auto each_call = [&](std::string_view api, auto visit) {
    for (const MethodId method : constants.apis().methods(api)) {
      for (const program::Site site : program.sites(method)) {
        if (const auto place = place_of(constants.bodies(), site)) visit(site, *place);
      }
    }
  };
  Reflection found;
  for (const char* api :
       {"Ljava/lang/Class;->newInstance", "Ljava/lang/reflect/Constructor;->newInstance"}) {
    each_call(api, [&](program::Site site, const Place& place) {
      for (const Constant& made : constants.of(place, 0)) {
        const TypeId type =
            made.kind == Constant::Kind::kClass ? hierarchy.find(made.value) : TypeId();
        if (program.find_class(type) != nullptr) {
          found.links.push_back({site.method, site.offset, {}, type});
        } else if (made.kind == Constant::Kind::kClass) {
          found.calls.push_back({site, made.value, "<init>"});
        }
      }
    });
  }
  each_call("Ljava/lang/reflect/Method;->invoke", [&](program::Site site, const Place& place) {
    for (Lookup& lookup : find_lookups(constants, place)) {
      ReflectiveCall call{site, std::move(lookup.owner), std::move(lookup.name)};
      // A name that comes from outside may be that of any method of one of the app's classes.
      if (call.name.empty()) {
        const TypeId type = hierarchy.find(call.owner);
        if (program.find_class(type) == nullptr || constants.ownership().is_library(type)) continue;
      }
      // A library cannot know the app's names, so a namesake there would be chance.
      if (call.owner.empty() && constants.ownership().is_library(site.method)) continue;
      call.targets = app_targets(hierarchy, call);
      for (const MethodId target : call.targets)
        found.links.push_back({site.method, site.offset, target});
      found.calls.push_back(std::move(call));
    }
  });
  return found;
}

}  // namespace tripod::flow
