// Propagation through only the part of a method that its caller's constants leave to run.
#include <algorithm>
#include <ranges>

#include "flow/propagation.h"

namespace tripod::flow {

std::uint32_t Propagation::guard_of(MethodId callee, std::span<const Tag> tags) {
  const Values* values = tags.empty() ? nullptr : constants_.bodies().of(callee);
  if (values == nullptr) return kAlways;
  Guard guard{blocks_run_with(constants_, {callee, values}, tags)};
  steps_ += std::ssize(guard.blocks) / 4;
  const auto dispatches_on = [&](Operand use) {
    const Place user{callee, values, use.instruction};
    return use.slot == 0 && user.is_call() && inputs_.graph.targets(user.called()).size() > 1;
  };
  for (const Tag& tag : tags) {
    if (tag.part == Tag::Part::kClass && tag.slot < values->parameter_count() &&
        std::ranges::any_of(values->uses(values->parameter(tag.slot)), dispatches_on)) {
      guard.classes[tag.slot] = tag.type;
    }
  }
  const auto is_shut_out = [&](std::size_t block) {
    return !guard.blocks[block] && values->flow().is_live(block);
  };
  if (guard.classes.empty() &&
      std::ranges::none_of(std::views::iota(0UL, guard.blocks.size()), is_shut_out)) {
    return kAlways;
  }
  const auto [known, is_new] = guard_numbers_.try_emplace(std::move(guard), guards_.size());
  if (is_new) guards_.push_back(&known->first);
  return known->second;
}

std::uint32_t Propagation::guard_of(const Place& call, MethodId callee) {
  if (ownership_.is_library(callee) || is_narrowed() || !dispatch_.reflected(call).empty())
    return kAlways;
  const auto [known, is_new] = guards_of_calls_.try_emplace({call.method, call.index, callee});
  if (is_new) known->second = guard_of(callee, tags_of_call(constants_, call));
  return known->second;
}

bool Propagation::runs_under(std::uint32_t guard, const Place& place) const {
  return guard == kAlways || guards_[guard]->blocks[place.values->flow().block_of(place.index)];
}

// The class of the call's receiver, if that is an object that the method's caller made.
TypeId Propagation::guarded_receiver(const From& from, const Place& call) const {
  const auto origins = call.values->origins({call.index, 0});
  if (guard_at(from) == kAlways || origins.size() != 1 || !call.values->is_parameter(origins[0]))
    return {};
  const auto& classes = guards_[guard_at(from)]->classes;
  const auto found = classes.find(call.values->slot_of_parameter(origins[0]));
  return found == classes.end() ? TypeId() : found->second;
}

}  // namespace tripod::flow
