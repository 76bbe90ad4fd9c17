#include "flow/origins.h"

#include <algorithm>

namespace tripod::flow {
namespace {

using dex::Op;

constexpr std::size_t kMaxDepth = 24;
constexpr std::size_t kMaxChainedCalls = 64;

}  // namespace

const Values* Bodies::of(MethodId method) {
  if (tried_[method.value]) return built_[method.value].get();
  tried_[method.value] = true;
  if (!program_.body(method)) return nullptr;
  Result<Values> values = Values::build(program_, method);
  if (!values) {
    notes_.gap("broken-method", program_.method_name(method), values.error().message);
    return nullptr;
  }
  ++built_count_;
  return (built_[method.value] = std::make_unique<Values>(*std::move(values))).get();
}

std::optional<Place> place_of(Bodies& bodies, program::Site site) {
  const Values* values = bodies.of(site.method);
  if (values == nullptr) return std::nullopt;
  const std::uint32_t index = *values->flow().index_at(site.offset);
  if (!values->flow().is_live(values->flow().block_of(index))) return std::nullopt;
  return Place{site.method, values, index};
}

std::vector<Place> Trace::origins(const Place& user, std::uint32_t slot) {
  std::vector<Place> found;
  follow_operand(user, slot, found);
  return found;
}

void Trace::follow_operand(const Place& user, std::uint32_t slot, std::vector<Place>& out) {
  for (const Value value : user.values->origins({user.index, slot})) {
    follow(user.at(value), out);
    if (steps_ < 0) return;
  }
}

void Trace::follow(const Place& place, std::vector<Place>& out) {
  const auto same = [&](const Place& other) {
    return other.values == place.values && other.index == place.index;
  };
  if (std::ranges::any_of(open_, same)) return;
  bool followed = false;
  if (step() && open_.size() < kMaxDepth) {
    open_.push_back(place);
    if (place.is_parameter()) {
      followed = follow_parameter(place, out);
    } else if (decoded_.at(place.method, place.instruction().offset) == nullptr) {
      const Op op = place.instruction().op;
      if (op == Op::kFieldGet || op == Op::kStaticGet) {
        followed = follow_field(place, out);
      } else if (op == Op::kArrayGet || (place.is_call() && takes_element(place))) {
        followed = follow_element(place, out);
      } else {
        followed = place.is_call() && follow_call(place, out);
      }
    }
    open_.pop_back();
  }
  if (!followed) out.push_back(place);
}

bool Trace::follow_parameter(const Place& place, std::vector<Place>& out) {
  const std::uint32_t slot = place.values->slot_of_parameter(place.index);
  if (place.caller != nullptr) {
    follow_operand(*place.caller, slot, out);
    return true;
  }
  const bool is_static = (program_.definition(place.method)->access & dex::kStatic) != 0;
  const program::Method& method = program_.method(place.method);
  if (reach_ <= 0 ||
      (!is_static && (slot == 0 || hierarchy_.platform_declares(method.owner, method.name)))) {
    return false;
  }
  const std::vector<program::Site> sites = hierarchy_.callers(place.method);
  if (sites.empty() || std::ssize(sites) > reach_) return false;
  reach_ -= static_cast<int>(sites.size());
  for (const program::Site site : sites) {
    if (const auto call = place_of(bodies_, site)) follow_operand(*call, slot, out);
  }
  return true;
}

bool Trace::follow_field(const Place& place, std::vector<Place>& out) {
  const FieldId field = hierarchy_.resolve(place.values->dex().fields[place.instruction().index]);
  if (reach_ <= 0 || hierarchy_.is_platform(program_.field(field).owner)) return false;
  std::vector<program::Site> writes;
  for (const FieldId name : hierarchy_.aliases(field)) {
    if (program_.sites(name).size() > 2000) return false;
    std::ranges::copy_if(program_.sites(name), std::back_inserter(writes), [](program::Site site) {
      return site.op() == Op::kFieldPut || site.op() == Op::kStaticPut;
    });
  }
  if (writes.empty() || std::ssize(writes) > reach_) return false;
  reach_ -= static_cast<int>(writes.size());
  for (const program::Site site : writes) {
    if (const auto write = place_of(bodies_, site)) follow_operand(*write, 0, out);
  }
  // The read itself stands for the value that a static field starts with.
  const auto initial =
      place.instruction().op == Op::kStaticGet ? program_.initial_value(field) : std::nullopt;
  return !initial || initial->kind == dex::EncodedValue::Kind::kNull;
}

bool Trace::follow_call(const Place& place, std::vector<Place>& out) {
  const MethodId callee = hierarchy_.resolve(place.called());
  if (!callee || reach_ <= 0) return false;
  const TypeId owner = program_.method(place.called()).owner;
  const Op op = place.instruction().op;
  if (op == Op::kInvokeVirtual || op == Op::kInvokeInterface) {
    const auto heirs = hierarchy_.subtypes(owner);
    const auto overrides = [&](TypeId heir) { return hierarchy_.dispatch(heir, callee) != callee; };
    if (heirs.size() > 64 || std::ranges::any_of(heirs, overrides)) return false;
  }
  --reach_;
  const Values* values = bodies_.of(callee);
  if (values == nullptr) return false;
  const Place& call = calls_.emplace_back(place);
  for (const program::Block block : values->flow().blocks()) {
    const Place last{callee, values, block.end - 1, &call};
    if (last.instruction().op == Op::kReturn) follow_operand(last, 0, out);
  }
  return true;
}

std::vector<Place> Trace::calls_on(const Place& object) const {
  std::vector<Place> calls;
  for (std::vector<Value> names = {object.index};
       !names.empty() && calls.size() < kMaxChainedCalls;) {
    const Value name = names.back();
    names.pop_back();
    for (const Operand use : object.values->uses(name)) {
      const Place call = object.at(use.instruction);
      if (use.slot != 0 || !call.is_call() || call.instruction().op == Op::kInvokeStatic ||
          std::ranges::count(calls, call.index, &Place::index) > 0) {
        continue;
      }
      if (calls.size() == kMaxChainedCalls) break;
      calls.push_back(call);
      const program::Method& called = program_.method(call.called());
      if (program_.return_type(called.proto) == called.owner) names.push_back(call.index);
    }
  }
  std::ranges::sort(calls, {}, &Place::index);
  return calls;
}

}  // namespace tripod::flow
