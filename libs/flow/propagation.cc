#include "flow/propagation.h"

#include <algorithm>

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Node::Kind;
using StepKind = PathStep::Kind;

// Preparing a method costs about as much as this many facts.
constexpr std::int64_t kStepsPerBody = 20;
constexpr std::size_t kMostHeirsChecked = 64;
constexpr std::size_t kLongestOrderedMethod = 600;

// A fact for every write in a very long method would make the work quadratic.
std::uint32_t kept_order(const Place& place, std::uint32_t since) {
  return place.values->flow().instructions().size() > kLongestOrderedMethod ? kAlways : since;
}

}  // namespace

Propagation::Propagation(const FlowInputs& inputs, const Models& models,
                         std::span<const MethodId> goals, Notes& notes)
    : inputs_(inputs),
      models_(models),
      constants_(inputs.constants),
      hierarchy_(constants_.hierarchy()),
      program_(hierarchy_.program()),
      ownership_(constants_.ownership()),
      dispatch_(inputs, notes) {
  for (const MethodId goal : goals) acting_packages_.insert(package_of(goal));
  for (const std::string& name : flow_models().containers())
    containers_.push_back(hierarchy_.find(name));
  for (const std::string& name : flow_models().opaque()) opaque_.push_back(hierarchy_.find(name));
}

NodeId Propagation::seed_call(const Place& call, const End& into) {
  const NodeId source = graph_.add({.kind = Kind::kSource, .subject = sources_++}).first;
  give({source, kNoNode, {}}, call, into, kWhole, call.index);
  // The answer may come later, through a callback.
  if (const Model* model = models_.of(call.called())) {
    for (const Callback& callback : model->callbacks) {
      if (callback.from.kind != End::Kind::kResult) continue;
      const auto on = callback.on ? slot_of(call, *callback.on) : std::nullopt;
      for (const MethodId target : dispatch_.overrides(callback.to, call, on))
        hand_to({source, kNoNode, {}}, target, callback.parameter + 1, kWhole);
    }
  }
  return source;
}

NodeId Propagation::seed_value(const Place& value) {
  const NodeId source = graph_.add({.kind = Kind::kSource, .subject = sources_++}).first;
  holds({source, kNoNode, {}}, value, paths_.only({StepKind::kEverything}));
  return source;
}

Propagation::Outcome Propagation::run(std::int64_t own_steps, std::int64_t library_steps) {
  Outcome outcome;
  std::array budgets = {own_steps, library_steps};
  while (!queues_[0].empty() || !queues_[1].empty()) {
    const std::size_t side = queues_[0].empty() ? 1 : 0;
    const NodeId id = queues_[side].front();
    queues_[side].pop_front();
    if (budgets[side] <= 0) {
      (side == 0 ? outcome.cut_in_own_code : outcome.cut_in_library) = true;
      continue;
    }
    const std::uint32_t built = constants_.bodies().built_count();
    steps_ = 1;
    process(id);
    steps_ += kStepsPerBody * (constants_.bodies().built_count() - built);
    budgets[side] -= steps_;
    outcome.steps += steps_;
    steps_to_narrowing_ -= steps_;
    if (steps_to_narrowing_ < 0 && focus_.empty()) focus_ = find_focus_();
  }
  return outcome;
}

void Propagation::narrow_after(std::int64_t steps, std::function<std::vector<bool>()> find_focus) {
  steps_to_narrowing_ = steps;
  find_focus_ = std::move(find_focus);
}

NodeId Propagation::add(const From& from, const Node& node) {
  ++steps_;
  const auto [id, is_new] = graph_.add(node);
  if (from.node != kNoNode && from.node != id) graph_.connect(from.node, id, from.hop);
  const TypeId owner = node.kind == Kind::kField ? program_.field({node.subject}).owner
                       : node.method             ? program_.method(node.method).owner
                                                 : TypeId();
  if (is_new) queues_[ownership_.is_library(owner) ? 1 : 0].push_back(id);
  return id;
}

// Whether the declared type of a value leaves room for `path`.
bool Propagation::can_hold(const Place& value, Path path) const {
  if (path == kWhole || paths_.is_test(path)) return true;
  TypeId type;
  if (value.is_parameter()) {
    const program::Method& method = program_.method(value.method);
    const auto parameters = program_.parameters(method.proto);
    const std::size_t from_end =
        value.values->parameter_count() - value.values->slot_of_parameter(value.index);
    type = from_end > parameters.size() ? method.owner : parameters[parameters.size() - from_end];
  } else if (value.is_call()) {
    type = program_.return_type(program_.method(value.called()).proto);
  } else if (value.instruction().info().table == dex::Table::kField) {
    type = program_.field(field_at(value)).type;
  } else if (value.instruction().op == Op::kNewInstance) {
    type = value.values->dex().types[value.instruction().index];
  } else {
    return true;
  }
  const std::string_view name = program_.descriptor(type);
  if (name == "Ljava/lang/String;") return paths_.starts_with(path, StepKind::kContent);
  if (name.size() == 1) return false;
  if (!paths_.starts_with(path, StepKind::kField) || name == "Ljava/lang/Object;") return true;
  const auto heirs = hierarchy_.subtypes(program_.field({paths_.first(path).id}).owner);
  return heirs.size() > kMostHeirsChecked ||
         std::ranges::any_of(heirs, [&](TypeId heir) { return hierarchy_.is_a(heir, type); });
}

void Propagation::holds(const From& from, const Place& value, Path path, std::uint32_t since) {
  if (value.values->uses(value.index).empty()) return;
  if (!can_hold(value, path)) {
    if (!paths_.starts_with(path, StepKind::kEverything)) return;
    path = kWhole;
  }
  add(from,
      {Kind::kHolds, from.context, value.method, value.index, path, kept_order(value, since)});
}

void Propagation::written(const From& from, const Place& user, std::uint32_t slot, Path path,
                          std::uint32_t since) {
  for (const Value value : user.values->origins({user.index, slot})) {
    const bool is_constant = !user.values->is_parameter(value) &&
                             user.values->instruction(value).op >= Op::kConst &&
                             user.values->instruction(value).op <= Op::kConstHandle;
    if (!is_constant && can_hold(user.at(value), path))
      add(from, {Kind::kWritten, from.context, user.method, value, path, kept_order(user, since)});
  }
}

void Propagation::sink(const From& from, const Place& call, std::string_view capability) {
  const std::uint32_t number = std::ranges::find(capabilities_, capability) - capabilities_.begin();
  if (number == capabilities_.size()) capabilities_.push_back(capability);
  add(from, {Kind::kSink, kNoNode, call.method, call.instruction().offset, kWhole, number});
}

void Propagation::process(NodeId id) {
  const Node node = graph_.node(id);
  const From from{id, node.context, {}};
  switch (node.kind) {
    case Kind::kHolds: {
      const Place value{node.method, constants_.bodies().of(node.method), node.subject};
      const std::uint32_t guard = guard_at(from);
      for (const Operand use : value.values->uses(node.subject)) {
        const Place user = value.at(use.instruction);
        if (runs_under(guard, user)) follow_use(from, node, user, use.slot);
      }
      break;
    }
    case Kind::kWritten: {
      const Place value{node.method, constants_.bodies().of(node.method), node.subject};
      holds(from, value, node.path, node.since);
      follow_write(from, node, value);
      break;
    }
    case Kind::kEntry:
      return open_entry(id, node);
    case Kind::kExit:
      return leave(id, node);
    case Kind::kField:
      return spread_field(from, node);
    case Kind::kStore:
      return spread_store(from, node);
    case Kind::kSelected:
      return select_all(from, node);
    case Kind::kSource:
    case Kind::kSink:
      break;
  }
}

// A use that comes before the data was written cannot read it. It can still make an alias, through
// which someone reads it later.
void Propagation::follow_use(const From& from, const Node& fact, const Place& user,
                             std::uint32_t slot) {
  ++steps_;
  if (user.index == fact.since && user.is_call() && paths_.starts_with(fact.path, StepKind::kField))
    return;
  const Path path = fact.path;
  const bool in_order = comes_after(user, fact.since);
  const bool is_test = paths_.is_test(path);
  const From at = from.by(hop_at(user));
  const auto read = [&](PathStep step, const From& reading) {
    const auto found = paths_.below(paths_.past_result(path), step);
    if (!found || (*found == kWhole && path != kWhole && (!in_order || earlier_write(user))))
      return;
    holds(reading, user, *found, in_order ? kAlways : fact.since);
  };
  switch (user.instruction().op) {
    case Op::kReturn:
      if (in_order || path != kWhole)
        add(at, {Kind::kExit, from.context, user.method, kReturned, path});
      break;
    case Op::kThrow:
      throw_at(at, user, path);
      break;
    case Op::kUnary:
    case Op::kBinary:
    case Op::kBinaryLiteral:
      if (path == kWhole || is_test) holds(from, user, path);
      break;
    case Op::kCompare:
      if (path == kWhole || is_test) holds(from, user, paths_.only({StepKind::kTest}));
      break;
    case Op::kIf:
    case Op::kIfZero:
      if (tells_values_apart(user, fact, slot)) select(from, user, path);
      break;
    case Op::kSwitch:
      if (path == kWhole || is_test) select(from, user, path);
      break;
    case Op::kArrayGet:
      if (slot == 0) {
        for (const PathStep key : keys_at(user, 1)) read(key, from);
      } else if (path == kWhole && user.instruction().info().types[0] != 'L') {
        holds(from, user, kWhole);  // An encoding by table.
      } else if (path == kWhole || is_test) {
        holds(from, user, paths_.only({StepKind::kTest}));  // It picks the element.
      }
      break;
    case Op::kArrayPut:
      for (const PathStep key :
           slot == 0 && !is_test ? keys_at(user, 2) : std::vector<PathStep>()) {
        if (const auto inside = paths_.prepend(key, path))
          written(from, user, 1, *inside, user.index);
      }
      break;
    case Op::kFilledNewArray:
      if (const auto inside =
              paths_.prepend({StepKind::kKey, paths_.key(std::to_string(slot))}, path);
          inside && !is_test) {
        holds(from, user, *inside);
      }
      break;
    case Op::kFieldGet:
      if (path != kWhole || !is_own(program_.field(field_at(user)).owner))
        read(step_of(field_at(user)), at);
      break;
    case Op::kFieldPut:
    case Op::kStaticPut:
      if (slot == 0) {
        put(at, user, path);
      } else if (const auto inside = paths_.below(path, step_of(field_at(user)));
                 inside.value_or(kWhole) != kWhole &&
                 (!in_order || program_.text(program_.method(user.method).name) == "<init>")) {
        written(from, user, 0, *inside, fact.since);  // What was put there is what holds the data.
      }
      break;
    default:
      if (!dex::is_invoke(user.instruction().op)) break;
      is_test ? pass_test(at, user, slot, path) : follow_call(at, fact, user, slot, in_order);
  }
}

// Whoever supplied the object sees the write too.
void Propagation::follow_write(const From& from, const Node& fact, const Place& value) {
  if (value.is_parameter()) {
    add(from, {Kind::kExit, from.context, value.method,
               value.values->slot_of_parameter(value.index), fact.path});
    return;
  }
  switch (value.instruction().op) {
    case Op::kFieldGet:
      return put_inside(from.by(hop_at(value)), value, 0, fact.path, fact.since, true);
    case Op::kStaticGet: {
      const program::Field& field = program_.field(field_at(value));
      if (program_.descriptor(field.owner) == "Ljava/lang/System;") {
        return sink(from.by(hop_at(value, Hop::Kind::kChannel)), value, "log.write");
      }
      // What a library keeps in a static field and hands out is as good as constant.
      if (hierarchy_.is_platform(field.owner) || ownership_.is_library(field.owner)) return;
      add(from.by(hop_at(value)), {Kind::kField, kNoNode, {}, field_at(value).value, fact.path, 0});
      return;
    }
    case Op::kArrayGet:
      for (const PathStep key : keys_at(value, 1)) {
        if (const auto inside = paths_.prepend(key, fact.path))
          written(from, value, 0, *inside, fact.since);
      }
      return;
    case Op::kNewInstance:
      if (paths_.starts_with(fact.path, StepKind::kField) &&
          is_inherited_cell({paths_.first(fact.path).id})) {
        for (const MethodId callback :
             inputs_.graph.handed_over(value.values->dex().types[value.instruction().index]))
          hand_to(from, callback, 0, fact.path);
      }
      for (const Operand use : value.values->uses(value.index)) {
        const Place call = value.at(use.instruction);
        if (use.slot == 0 && call.instruction().op == Op::kInvokeDirect &&
            models_.of(call.called()) != nullptr) {
          apply_backward(from, fact, call);
        }
      }
      return;
    default:
      if (!value.is_call()) return;
  }
  if (models_.of(value.called()) != nullptr) return apply_backward(from, fact, value);
  for (const ReflectiveCall& reflective : dispatch_.reflected(value)) {
    const Model* model = models_.of(reflective);
    if (model != nullptr && !model->channel.empty() && paths_.is_shown(fact.path))
      sink(from.by(hop_at(value, Hop::Kind::kChannel)), value, model->channel);
  }
  const Dispatch::Targets& targets = dispatch_.targets(value);
  for (const MethodId callee : targets.methods) {
    enter({from.by(hop_at(value)), value, fact.since, false}, callee, kReturned, fact.path, true);
  }
  if (targets.open) escape(from, fact.path);
}

bool Propagation::comes_after(const Place& user, std::uint32_t since) {
  if (since == kAlways) return true;
  const program::ControlFlow& flow = user.values->flow();
  const std::uint32_t start = flow.block_of(since);
  if (flow.block_of(user.index) == start && user.index > since) return true;
  const auto [entry, is_new] =
      later_blocks_.try_emplace({user.method, start}, flow.blocks().size());
  std::vector<bool>& later = entry->second;
  for (std::vector pending(is_new ? 1 : 0, start); !pending.empty();) {
    const std::uint32_t block = pending.back();
    pending.pop_back();
    for (const program::Edge& edge : flow.edges_from(block)) {
      if (!later[edge.to]) pending.push_back(edge.to);
      later[edge.to] = true;
    }
  }
  if (is_new) steps_ += std::ssize(later) / 16;
  return later[flow.block_of(user.index)];
}

void Propagation::throw_at(const From& from, const Place& thrower, Path path) {
  const program::ControlFlow& flow = thrower.values->flow();
  bool caught = false;
  for (const program::Edge& edge : flow.edges_from(flow.block_of(thrower.index))) {
    if (edge.kind != program::Edge::Kind::kException) continue;
    const Place handler = thrower.at(flow.blocks()[edge.to].first);
    if (handler.instruction().op == Op::kMoveException) holds(from, handler, path);
    caught = true;
  }
  // A library's complaint about its input is not how data is meant to travel, and spreads very far.
  if (!caught && !ownership_.is_library(thrower.method) && !is_narrowed())
    add(from, {Kind::kExit, from.context, thrower.method, kThrown, path});
}

}  // namespace tripod::flow
