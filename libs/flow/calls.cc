// Propagation into the app's own methods and back out, and through branches.
#include <algorithm>
#include <set>

#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Node::Kind;
using StepKind = PathStep::Kind;

// How many calls may lie between a branch and the action that it is said to select.
constexpr std::uint32_t kSelectionDepth = 4;

// For each block, how many of the branch's ways lead to it without passing the branch again.
std::vector<std::uint32_t> count_ways(const program::ControlFlow& flow, std::uint32_t branch,
                                      std::uint32_t& ways, std::int64_t& steps) {
  std::vector<std::uint32_t> counts(flow.blocks().size());
  std::vector<std::uint32_t> last_way(flow.blocks().size());
  std::set<std::uint32_t> starts;
  for (const program::Edge& edge : flow.edges_from(branch)) starts.insert(edge.to);
  for (const std::uint32_t start : starts) {
    if (++ways > 256) break;
    for (std::vector pending = {start}; !pending.empty();) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (block == branch || std::exchange(last_way[block], ways) == ways) continue;
      ++counts[block];
      for (const program::Edge& edge : flow.edges_from(block)) {
        if (edge.kind != program::Edge::Kind::kException) pending.push_back(edge.to);
      }
    }
    steps += std::ssize(counts) / 16;
  }
  return counts;
}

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
  for (const MethodId callee : targets.methods) {
    const TypeId owner = program_.method(callee).owner;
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
  if (targets.open && model == nullptr && in_order) apply_default(from, call, slot, path);
}

// Without `descend`, only what the callee hands back counts, and not what it does itself.
void Propagation::enter(const Caller& caller, MethodId callee, std::uint32_t slot, Path path,
                        bool descend) {
  const From way_in = descend ? caller.from : From{kNoNode};
  const NodeId entry = add(way_in, {Kind::kEntry, kNoNode, callee, slot, path});
  Summary& summary = summaries_[entry];
  summary.callers.push_back(caller);
  for (const NodeId exit : summary.exits) come_back(caller, graph_.node(exit), exit);
}

void Propagation::open_entry(NodeId id, const Node& entry) {
  const Values* values = constants_.bodies().of(entry.method);
  if (values == nullptr) return;
  const From from{id, id, {}};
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
    for (const Caller& caller : summary.callers) come_back(caller, exit, id);
    return;
  }
  const From from{id, kNoNode, {}};
  for (const Place& call : dispatch_.callers(exit.method)) {
    come_back({from.by(hop_at(call)), call, call.index, true}, exit, kNoNode);
  }
  if (inputs_.graph.is_handed_over(exit.method) || dispatch_.callers(exit.method).empty())
    leave_to_platform(from, exit);
}

void Propagation::come_back(const Caller& caller, const Node& exit, NodeId through) {
  From from = caller.from;
  from.hop.through = through;
  if (exit.subject == kReturned) {
    if (caller.takes_result)
      holds(from, caller.call, exit.path,
            caller.since == caller.call.index ? kAlways : caller.since);
  } else if (exit.subject == kThrown) {
    if (caller.takes_result) throw_at(from, caller.call, exit.path);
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
    return escape(from, exit.path);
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
  if (!result || program_.descriptor(program_.return_type(method.proto)) != "Ljava/lang/Object;")
    return;
  for (const program::Site site : program_.sites(method.owner)) {
    if (site.op() != Op::kNewInstance || !inputs_.graph.is_rooted(site.method)) continue;
    if (const auto made = place_of(constants_.bodies(), site))
      holds(from.by(hop_at(*made)), *made, *result);
  }
}

// The platform calls `callback` with the data, so nothing returns to where it came from.
void Propagation::hand_to(const From& from, MethodId callback, std::uint32_t slot, Path path) {
  const Values* values = callback ? constants_.bodies().of(callback) : nullptr;
  if (values == nullptr || slot >= values->parameter_count()) return;
  holds(from.unbound(), {callback, values, values->parameter(slot)}, path);
}

// The operands of Method.invoke are the method, its receiver, and an array of its arguments.
void Propagation::follow_reflection(const From& from, const Place& call, std::uint32_t slot,
                                    Path path) {
  for (const ReflectiveCall& reflective : dispatch_.reflected(call)) {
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

void Propagation::select(const From& from, const Place& branch) {
  if (ownership_.is_library(branch.method)) return;
  const program::ControlFlow& flow = branch.values->flow();
  std::uint32_t ways = 0;
  const std::vector<std::uint32_t> counts =
      count_ways(flow, flow.block_of(branch.index), ways, steps_);
  select_within(from.by(hop_at(branch, Hop::Kind::kBranch)), branch.method, 0,
                [&](std::uint32_t offset) {
                  const std::uint32_t count = counts[flow.block_of(*flow.index_at(offset))];
                  return count > 0 && count < ways;
                });
}

void Propagation::select_within(const From& from, MethodId method, std::uint32_t depth,
                                const std::function<bool(std::uint32_t)>& covers) {
  const auto in_method = [](const auto& entry) { return entry.first.method; };
  for (const auto& [point, capability] :
       std::ranges::equal_range(inputs_.capabilities, method, {}, in_method)) {
    if (!covers(point.offset)) continue;
    if (const auto action = place_of(constants_.bodies(), {method, point.offset & 0xffffff}))
      sink(from, *action, capability);
  }
  if (depth == kSelectionDepth) return;
  inputs_.graph.each_edge(method, [&](const program::CallEdge& edge) {
    ++steps_;
    if (edge.kind == program::CallEdge::Kind::kInitialise || ownership_.is_library(edge.to) ||
        inputs_.graph.entries().needs_user(edge.to) || !covers(edge.offset)) {
      return;
    }
    const Hop hop = depth == 0 ? from.hop : Hop{Hop::Kind::kStep, method, edge.offset};
    add(from.by(hop), {Kind::kSelected, kNoNode, edge.to, depth + 1});
  });
}

}  // namespace tripod::flow
