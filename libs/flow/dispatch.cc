#include "flow/dispatch.h"

#include <algorithm>

#include "flow/models.h"
#include "program/calls.h"

namespace tripod::flow {
namespace {

using dex::Op;

// A call with more targets than this, on a receiver that cannot be traced, enters only the app's
// own.
constexpr std::size_t kFewTargets = program::CallGraph::kWideCall;
constexpr std::size_t kMostTargets = 256;

Point point_of(const ReflectiveCall& call) { return {call.site.method, call.site.offset}; }

}  // namespace

Dispatch::Dispatch(const FlowInputs& inputs, Notes& notes)
    : notes_(notes),
      constants_(inputs.constants),
      graph_(inputs.graph),
      hierarchy_(graph_.hierarchy()),
      program_(hierarchy_.program()),
      reflected_(inputs.reflection.calls) {
  std::ranges::stable_sort(reflected_, {}, point_of);
}

std::span<const ReflectiveCall> Dispatch::reflected(const Place& call) const {
  return std::ranges::equal_range(reflected_, Point{call.method, call.instruction().offset}, {},
                                  point_of);
}

const Dispatch::Targets& Dispatch::targets(const Place& call) {
  const auto [entry, is_new] = targets_.try_emplace({call.method, call.index});
  if (is_new) entry->second = find_targets(call);
  return entry->second;
}

Dispatch::Targets Dispatch::find_targets(const Place& call) {
  const MethodId named = call.called();
  const Op op = call.instruction().op;
  const MethodId resolved = program::resolve_call(hierarchy_, call.method, op, named);
  const TypeId owner = program_.method(named).owner;
  Targets found;
  const auto add = [&](MethodId method) {
    if (!method || program_.definition(method)->code_offset == 0) {
      found.open = true;
      return;
    }
    if (const TypeId definer = program_.method(method).owner; hierarchy_.is_platform(definer)) {
      found.open = true;
      // On an Android too old to have the class, the app's own copy runs.
      if (!program_.descriptor(definer).starts_with("Landroid/")) return;
    }
    if (std::ranges::count(found.methods, method) == 0) found.methods.push_back(method);
  };
  const auto candidates = graph_.targets(named);
  if ((op != Op::kInvokeVirtual && op != Op::kInvokeInterface) ||
      (candidates.empty() && program_.descriptor(owner) != "Ljava/lang/Object;")) {
    add(resolved);
    return found;
  }
  if (candidates.size() == 1 && resolved) {
    add(candidates[0]);
    return found;
  }
  Trace trace = constants_.trace_from(call.method);
  if (const auto classes = constants_.classes(trace, call, 0)) {
    for (const TypeId type : *classes) {
      const bool exists = hierarchy_.is_platform(type) || graph_.is_instantiated(type);
      if (exists && hierarchy_.is_a(type, owner)) add(hierarchy_.dispatch(type, named));
    }
    if (found.open || (!found.methods.empty() && found.methods.size() <= kFewTargets)) return found;
    found = {};
  }
  const program::Ownership& ownership = constants_.ownership();
  const bool few = candidates.size() <= kFewTargets && resolved;
  found.open = !few;
  found.guessed = true;
  if (!few && ownership.is_library(call.method)) return found;
  // The classes behind an interface of the app's own are related. Those behind Function1 are not.
  const bool is_general = hierarchy_.is_platform(owner) || ownership.is_library(owner);
  for (const MethodId method : candidates) {
    if (few || !ownership.is_library(method)) add(method);
    if (found.methods.size() > (is_general ? kFewTargets : kMostTargets)) {
      if (!hierarchy_.is_platform(owner) && too_wide_.insert(named).second) {
        notes_.gap("wide-call", program_.method_name(named),
                   "data was not followed where a call to it could run any of many methods");
      }
      return {.guessed = true, .open = true};
    }
  }
  return found;
}

const std::vector<Place>& Dispatch::callers(MethodId method) {
  const auto [entry, is_new] = callers_.try_emplace(method);
  std::vector<Place>& calls = entry->second;
  if (!is_new) return calls;
  const auto package = [&](MethodId member) {
    return program::package_of(program_.descriptor(program_.method(member).owner));
  };
  const auto is_container = [&](TypeId type) {
    return hierarchy_.is_platform(type) &&
           std::ranges::any_of(flow_models().containers(), [&](const std::string& container) {
             return hierarchy_.is_a(type, hierarchy_.find(container));
           });
  };
  for (const program::Site site : hierarchy_.callers(method)) {
    // Finding out that a library's call cannot be the one would cost more than it could gain.
    const bool hopeless = graph_.is_handed_over(method) &&
                          constants_.ownership().is_library(site.method) &&
                          program_.method(site.method).owner != program_.method(method).owner;
    if (hopeless || !graph_.is_rooted(site.method)) continue;
    const auto call = place_of(constants_.bodies(), site);
    if (!call || !call->is_call() || std::ranges::count(targets(*call).methods, method) == 0)
      continue;
    // One class that is Iterable is no reason to think that every loop in the app runs over it.
    const bool is_far_fetched = targets(*call).guessed && package(site.method) != package(method) &&
                                is_container(program_.method(call->called()).owner);
    if (!is_far_fetched) calls.push_back(*call);
  }
  for (const ReflectiveCall& reflective : reflected_) {
    if (std::ranges::count(reflective.targets, method) == 0) continue;
    if (const auto call = place_of(constants_.bodies(), reflective.site)) calls.push_back(*call);
  }
  return calls;
}

std::vector<MethodId> Dispatch::overrides(std::string_view name, const Place& call,
                                          std::optional<std::uint32_t> slot) {
  const auto [entry, is_new] = overrides_.try_emplace(name);
  if (is_new) {
    entry->second = constants_.apis().overrides(name);
    std::erase_if(entry->second, [&](MethodId method) { return !graph_.is_rooted(method); });
  }
  std::vector<MethodId> found = entry->second;
  Trace trace = constants_.trace_from(call.method);
  const auto classes = slot ? constants_.classes(trace, call, *slot) : std::nullopt;
  // An object of the platform's own class passes the call on to one that we do not know.
  if (classes &&
      std::ranges::none_of(*classes, [&](TypeId type) { return hierarchy_.is_platform(type); })) {
    std::erase_if(found, [&](MethodId method) {
      return std::ranges::none_of(
          *classes, [&](TypeId type) { return hierarchy_.dispatch(type, method) == method; });
    });
  } else {
    const program::Ownership& ownership = constants_.ownership();
    std::erase_if(found, [&](MethodId method) {
      return ownership.is_library(method) || ownership.is_library(call.method);
    });
  }
  return found;
}

}  // namespace tripod::flow
