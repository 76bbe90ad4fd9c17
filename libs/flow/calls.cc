// Propagation into the app's own methods and back out.
#include <algorithm>

#include "flow/lookups.h"
#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Node::Kind;
using StepKind = PathStep::Kind;

constexpr std::string_view kProxyHandler = "Ljava/lang/reflect/InvocationHandler;->invoke";

}  // namespace

void Propagation::follow_call(const From& from, const Node& fact, const Place& call,
                              std::uint32_t slot, bool in_order) {
  const Path path = fact.path;
  if (!call.is_call()) {
    // invoke-custom passes what a lambda captures as its first parameters, or joins strings.
    const auto site = dex::call_site(call.values->dex().file, call.instruction().index);
    if (site && site->implementation) {
      hand_to(from, hierarchy_.resolve(call.values->dex().methods[*site->implementation]), slot,
              path);
    } else if (paths_.is_shown(path)) {
      holds(from, call, kWhole);
    }
    return;
  }
  if (in_order) follow_reflection(from, call, slot, path);
  const Model* model = models_.of(call.called());
  const bool on_receiver = slot == 0 && call.instruction().op != Op::kInvokeStatic;
  if (paths_.starts_with(path, StepKind::kResult) && model == nullptr) {
    // A function object: calling it gives the data, and so may whatever is made from it.
    const bool returns_any =
        program_.descriptor(program_.return_type(program_.method(call.called()).proto)) ==
        "Ljava/lang/Object;";
    const MethodId callee = hierarchy_.resolve(call.called());
    const bool is_own = callee && !ownership_.is_library(callee);
    if (on_receiver && returns_any) return holds(from, call, paths_.rest(path));
    if (returns_any || !is_own) holds(from, call, path);
    if (callee && !is_own) return;
  }
  if (model != nullptr) apply(from, fact, call, slot, *model, in_order);
  const bool is_direct =
      call.instruction().op != Op::kInvokeVirtual && call.instruction().op != Op::kInvokeInterface;
  if (model != nullptr && (is_direct || ownership_.is_library(call.method) ||
                           inputs_.graph.targets(call.called()).empty()))
    return;

  const Dispatch::Targets& targets = dispatch_.targets(call);
  if (model != nullptr && targets.guessed) return;
  if (on_receiver && path == kWhole && targets.methods.size() > 1 &&
      hierarchy_.is_a(program_.method(call.called()).owner, hierarchy_.find("Ljava/lang/Enum;"))) {
    select_targets(from, call, targets.methods);
  }
  const Place receiver = call.at(fact.subject);
  const bool is_fresh =
      on_receiver && !receiver.is_parameter() && receiver.instruction().op == Op::kNewInstance;
  const TypeId known = is_fresh ? call.values->dex().types[receiver.instruction().index]
                                : guarded_receiver(from, call);
  for (const MethodId callee : targets.methods) {
    const TypeId owner = program_.method(callee).owner;
    if (on_receiver && path == kWhole && is_own(owner)) continue;
    if (known && !is_direct && hierarchy_.dispatch(known, callee) != callee) continue;
    // A model stands in for a library's code, but the app's own override may do anything.
    if (model != nullptr && (ownership_.is_library(callee) ||
                             !hierarchy_.is_platform(program_.method(call.called()).owner)))
      continue;
    if (on_receiver && paths_.starts_with(path, StepKind::kField)) {
      const TypeId holder = program_.field({paths_.first(path).id}).owner;
      if (!hierarchy_.is_a(owner, holder) && !hierarchy_.is_a(holder, owner)) continue;
    }
    enter({from, call, in_order ? call.index : fact.since,
           in_order || (path != kWhole && paths_.rest(path) != kWhole)},
          callee, slot, path, in_order);
  }
  // An interface that no class implements is implemented by a proxy.
  if (const auto in_array = paths_.prepend({}, path);
      in_array && slot > 0 && call.instruction().op == Op::kInvokeInterface &&
      is_own(program_.method(call.called()).owner) &&
      inputs_.graph.targets(call.called()).empty()) {
    const auto handlers = dispatch_.overrides(kProxyHandler, call, std::nullopt);
    if (handlers.size() == 1) hand_to(from, handlers[0], 3, *in_array);
  }
  if (targets.open && model == nullptr && in_order) apply_default(from, call, slot, path);
}

// An answer about the data matters only where code branches on it, or calls what it picked.
void Propagation::pass_test(const From& from, const Place& call, std::uint32_t slot, Path path) {
  if (!call.is_call() || !can_decide(call.method)) return;
  const TypeId owner = program_.method(call.called()).owner;
  if (program_.descriptor(owner) == "Ljava/lang/Boolean;" ||
      program_.text(program_.method(call.called()).name) == "ordinal") {
    return holds(from, call, path);
  }
  if (const Model* model = models_.of(call.called())) {
    for (const Move& move : model->moves) {
      if (move.to.kind == End::Kind::kStore && move.how == Move::How::kSame &&
          slot_of(call, move.from) == slot) {
        put_in_store(from, call, store_number(move.to.name), key_slot_of(call, move.to), path);
      }
    }
    return;
  }
  const Op op = call.instruction().op;
  if (slot == 0 && (op == Op::kInvokeVirtual || op == Op::kInvokeInterface)) {
    if (inputs_.graph.targets(call.called()).size() > 1)
      select_targets(from, call, dispatch_.targets(call).methods);
    return;
  }
  if (hierarchy_.is_platform(owner)) return;
  for (const MethodId callee : dispatch_.targets(call).methods) {
    if (can_decide(callee)) enter({from, call, call.index, true}, callee, slot, path, true);
  }
}

// Without `descend`, only what the callee hands back counts, and not what it does itself.
void Propagation::enter(const Caller& caller, MethodId callee, std::uint32_t slot, Path path,
                        bool descend) {
  const From way_in = descend ? caller.from : From{kNoNode};
  const std::uint32_t guard = slot == kReturned ? kAlways : guard_of(caller.call, callee);
  const NodeId entry = add(way_in, {Kind::kEntry, kNoNode, callee, slot, path, guard});
  Summary& summary = summaries_[entry];
  summary.callers.push_back(caller);
  for (const std::vector<NodeId> exits = summary.exits; const NodeId exit : exits)
    come_back(caller, graph_.node(exit), exit);
}

void Propagation::open_entry(NodeId id, const Node& entry) {
  const From from{id, id, {}};
  if (is_narrowed() && !is_followed(entry.method)) {
    const bool passes = entry.subject < kLoaded && paths_.is_shown(entry.path);
    if (passes) add(from, {Kind::kExit, id, entry.method, kReturned, kWhole});
    return;
  }
  const Values* values = constants_.bodies().of(entry.method);
  if (values == nullptr) return;
  const Place start{entry.method, values};
  if (entry.subject != kReturned) {
    if (entry.subject < values->parameter_count())
      holds(from, start.at(values->parameter(entry.subject)), entry.path);
    return;
  }
  for (const program::Block block : values->flow().blocks()) {
    const Place last = start.at(block.end - 1);
    if (last.instruction().op == Op::kReturn) written(from, last, 0, entry.path, last.index);
  }
}

void Propagation::leave(NodeId id, const Node& exit) {
  if (exit.context != kNoNode) {
    Summary& summary = summaries_[exit.context];
    summary.exits.push_back(id);
    for (const std::vector<Caller> callers = summary.callers; const Caller& caller : callers)
      come_back(caller, exit, id);
    return;
  }
  const From from{id, kNoNode, {}};
  for (const Place& call : dispatch_.callers(exit.method)) {
    come_back({from.by(hop_at(call)), call, call.index, true}, exit, kNoNode);
  }
  if (inputs_.graph.is_handed_over(exit.method) || dispatch_.callers(exit.method).empty())
    leave_to_platform(from, exit);
}

// In `deliver(make())` both calls run on one object, so what one subclass makes reaches only that
// subclass's `deliver`. False, with nothing done, if the result has any other use.
bool Propagation::pass_within_object(const From& from, const Place& call, const Node& exit) {
  const auto dispatches = [&](const Place& place) {
    const Op op = place.instruction().op;
    return (op == Op::kInvokeVirtual || op == Op::kInvokeInterface) &&
           is_own(program_.method(place.called()).owner) &&
           inputs_.graph.targets(place.called()).size() > 1;
  };
  const auto receiver = call.values->origins({call.index, 0});
  const auto uses = call.values->uses(call.index);
  const auto stays_within = [&](Operand use) {
    const Place user = call.at(use.instruction);
    return use.slot > 0 && dispatches(user) &&
           std::ranges::equal(receiver, call.values->origins({user.index, 0}));
  };
  if (!dispatches(call) || is_passing_within_ || paths_.is_test(exit.path) ||
      receiver.size() != 1 || !std::ranges::all_of(uses, stays_within)) {
    return false;
  }
  is_passing_within_ = true;
  for (const Operand use : uses) {
    const Place user = call.at(use.instruction);
    for (const TypeId heir : hierarchy_.subtypes(program_.method(exit.method).owner)) {
      ++steps_;
      const MethodId callee = hierarchy_.dispatch(heir, user.called());
      if (callee && inputs_.graph.is_instantiated(heir))
        enter({from, user, user.index, true}, callee, use.slot, exit.path, true);
    }
  }
  is_passing_within_ = false;
  return true;
}

void Propagation::come_back(const Caller& caller, const Node& exit, NodeId through) {
  From from = caller.from;
  from.hop.through = through;
  if (exit.subject == kReturned) {
    if (caller.takes_result && !pass_within_object(from, caller.call, exit))
      holds(from, caller.call, exit.path,
            caller.since == caller.call.index ? kAlways : caller.since);
  } else if (exit.subject == kThrown) {
    if (caller.takes_result) throw_at(from, caller.call, exit.path);
  } else if (exit.subject == kStored) {
    if (caller.takes_result || graph_.node(exit.context).subject == kReturned)
      put_for_caller(from, caller.call, exit);
  } else if (dispatch_.reflected(caller.call).empty()) {
    written(from, caller.call, exit.subject, exit.path, caller.since);
  } else if (exit.subject == 0) {
    written(from, caller.call, 1, exit.path, caller.since);
  }
}

void Propagation::leave_to_platform(const From& from, const Node& exit) {
  const program::Method& method = program_.method(exit.method);
  if (exit.subject == kThrown || ownership_.is_library(exit.method)) return;
  if (exit.subject != kReturned) {
    if (exit.subject == 1 && program_.text(method.name) == "onSaveInstanceState") {
      deliver(from, method.owner, "Landroid/os/Bundle;", exit.path);
    }
    // The platform may pass the same object next time.
    if (!paths_.starts_with(exit.path, StepKind::kField))
      hand_to(from, exit.method, exit.subject, exit.path);
    return escape(from, exit.path);
  }
  if (std::ranges::binary_search(inputs_.graph.entries().bridges(), exit.method)) {
    if (const auto start = place_of(constants_.bodies(), {exit.method, 0}))
      sink(from, *start, "web.bridge");
  }
  for (const pb::FlowRelay& relay : flow_models().relays()) {
    if (!relay.from().ends_with(program_.text(method.name)) ||
        std::ranges::count(constants_.apis().overrides(relay.from()), exit.method) == 0) {
      continue;
    }
    for (const MethodId next : constants_.apis().overrides(relay.to())) {
      const TypeId owner = program_.method(next).owner;
      if (hierarchy_.is_a(owner, method.owner) || hierarchy_.is_a(method.owner, owner))
        hand_to(from, next, 1, exit.path);
    }
  }
  // Whoever calls a function object that they were given is found from the place that made it.
  const auto result = paths_.prepend({StepKind::kResult}, exit.path);
  const auto declares_it = [&](TypeId ancestor) {
    return !is_own(ancestor) &&
           (hierarchy_.is_platform(ancestor)
                ? hierarchy_.platform_declares(ancestor, method.name)
                : static_cast<bool>(program_.find_method({ancestor, method.name, method.proto})));
  };
  // Where the interface is the app's own, the callers were found above.
  const bool is_general = std::ranges::any_of(hierarchy_.supertypes(method.owner), declares_it) ||
                          dispatch_.callers(exit.method).empty();
  if (!result || !is_general ||
      program_.descriptor(program_.return_type(method.proto)) != "Ljava/lang/Object;")
    return;
  for (const program::Site site : program_.sites(method.owner)) {
    if (site.op() != Op::kNewInstance || !inputs_.graph.is_rooted(site.method)) continue;
    if (const auto made = place_of(constants_.bodies(), site))
      holds(from.by(hop_at(*made)), *made, *result);
  }
  // An object may hand itself over, too.
  for (const dex::DefinedMethod& sibling : program_.find_class(method.owner)->methods) {
    if ((sibling.access & (dex::kStatic | dex::kConstructor | dex::kSynthetic)) == 0 &&
        sibling.index != exit.method.value &&
        hierarchy_.is_a(method.owner, hierarchy_.find("Ljava/util/concurrent/Callable;"))) {
      hand_to(from, {sibling.index}, 0, *result);
    }
  }
}

// The platform calls `callback` with the data, so nothing returns to where it came from.
void Propagation::hand_to(const From& from, MethodId callback, std::uint32_t slot, Path path,
                          std::span<const Tag> tags) {
  const Values* values =
      callback && is_followed(callback) ? constants_.bodies().of(callback) : nullptr;
  if (values == nullptr || slot >= values->parameter_count()) return;
  if (const std::uint32_t guard = guard_of(callback, tags); guard != kAlways) {
    add(from, {Kind::kEntry, kNoNode, callback, slot, path, guard});
  } else {
    holds(from.unbound(), {callback, values, values->parameter(slot)}, path);
  }
}

// The operands of Method.invoke are the method, its receiver, and an array of its arguments.
// Those of Field.set are the field, its object, and the value.
void Propagation::follow_reflection(const From& from, const Place& call, std::uint32_t slot,
                                    Path path) {
  if (slot == 2 && !ownership_.is_library(call.method) &&
      program_.descriptor(program_.method(call.called()).owner) == "Ljava/lang/reflect/Field;") {
    for (const FieldId field : reflected_fields(constants_, call))
      add(from, {Kind::kField, kNoNode, {}, field.value, path});
  }
  for (const ReflectiveCall& reflective : dispatch_.reflected(call)) {
    if (slot == 0 && reflective.name.empty()) select_targets(from, call, reflective.targets);
    for (const MethodId target : reflective.targets) {
      const std::uint32_t first = (program_.definition(target)->access & dex::kStatic) == 0 ? 1 : 0;
      const Caller caller{from, call, call.index, true};
      if (slot == 1 && first == 1) enter(caller, target, 0, path, true);
      const std::size_t count =
          slot == 2 ? program_.parameters(program_.method(target).proto).size() : 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto argument = paths_.below(path, {StepKind::kKey, paths_.key(std::to_string(i))});
        if (argument) enter(caller, target, first + i, *argument, true);
      }
    }
    if (reflective.targets.empty()) apply_reflected(from, call, reflective, slot, path);
  }
}

}  // namespace tripod::flow
