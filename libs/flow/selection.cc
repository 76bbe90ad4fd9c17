// Propagation through branches: data that decides what runs.
#include <algorithm>
#include <set>

#include "flow/propagation.h"

namespace tripod::flow {
namespace {

using dex::Op;
using Kind = Node::Kind;

// A switch with this many ways can copy its input, one constant for each value.
constexpr std::uint32_t kWaysToCopy = 8;
// How many calls may lie between a branch and the action that it is said to select.
constexpr std::uint32_t kSelectionDepth = 6;
// The same, for a call that sets something made elsewhere going; and how such calls are named.
constexpr std::uint32_t kPostingDepth = 1;
constexpr auto kPostingVerbs =
    std::to_array<std::string_view>({"send", "post", "execute", "submit", "schedule", "runOnUi"});
// What these give is a number that someone sent, so any comparison with it is a choice.
constexpr auto kNumberReaders = std::to_array<std::string_view>({"parseInt", "getInt", "optInt"});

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

bool Propagation::is_enum_member(const Place& read) const {
  return read.instruction().op == Op::kStaticGet &&
         hierarchy_.is_a(program_.field(field_at(read)).type, hierarchy_.find("Ljava/lang/Enum;"));
}

// A bare comparison is mostly with null, a length or the end of a stream, and those command
// nothing.
bool Propagation::tells_values_apart(const Place& branch, const Node& fact,
                                     std::uint32_t slot) const {
  const Place value = branch.at(fact.subject);
  const std::string_view symbol = dex::symbol(branch.instruction().opcode);
  if (paths_.is_test(fact.path)) return symbol.ends_with('=') || value.is_call();
  if (fact.path == kWhole && value.is_call() &&
      std::ranges::count(kNumberReaders, program_.text(program_.method(value.called()).name)) > 0) {
    return true;
  }
  if (fact.path != kWhole || (symbol != "==" && symbol != "!=")) return false;
  if (branch.instruction().op == Op::kIfZero)
    return !value.is_parameter() && value.instruction().info().types[0] == 'Z';
  return std::ranges::any_of(branch.values->origins({branch.index, 1 - slot}), [&](Value other) {
    const Place code = branch.at(other);
    return !code.is_parameter() && (is_enum_member(code) || (code.instruction().op == Op::kConst &&
                                                             code.instruction().literal > 0));
  });
}

// Whether a constant records which way a branch went, for a later branch.
bool Propagation::keeps_outcome(const Place& constant) const {
  const dex::Instruction& made = constant.instruction();
  if (made.op != Op::kConst && !is_enum_member(constant)) return false;
  // Zero is also null, and where counting starts.
  const bool is_code = made.op == Op::kStaticGet || made.literal != 0;
  return std::ranges::any_of(constant.values->uses(constant.index), [&](Operand use) {
    const Place user = constant.at(use.instruction);
    const Op op = user.instruction().op;
    if (op == Op::kReturn) {
      const TypeId type = program_.return_type(program_.method(user.method).proto);
      return is_code || program_.descriptor(type) == "Z";
    }
    if (op == Op::kFieldPut || op == Op::kStaticPut)
      return use.slot == 0 && (is_code || user.instruction().info().types[0] == 'Z');
    if (user.is_call()) {
      const program::Method& called = program_.method(user.called());
      return use.slot == 2 && program_.text(called.name).starts_with("put");
    }
    return op == Op::kSwitch || op == Op::kIfZero;
  });
}

// The data picked the object or the method that `call` runs, as from a table of commands.
void Propagation::select_targets(const From& from, const Place& call,
                                 std::span<const MethodId> targets) {
  for (const MethodId target : targets) {
    if (can_decide(target))
      add(from.by(hop_at(call, Hop::Kind::kBranch)), {Kind::kSelected, kNoNode, target, 1});
  }
}

void Propagation::select(const From& from, const Place& branch, Path path) {
  if (!can_decide(branch.method)) return;
  const program::ControlFlow& flow = branch.values->flow();
  std::uint32_t ways = 0;
  const std::vector<std::uint32_t> counts =
      count_ways(flow, flow.block_of(branch.index), ways, steps_);
  const auto depends = [&](std::uint32_t block) {
    return counts[block] > 0 && counts[block] < ways;
  };
  const From selected = from.by(hop_at(branch, Hop::Kind::kBranch));
  select_within(selected, branch.method, 0, [&](std::uint32_t offset) {
    return depends(flow.block_of(*flow.index_at(offset)));
  });

  const bool copies = path == kWhole && ways > kWaysToCopy;
  std::set<std::uint32_t> starts;
  for (const program::Edge& edge : flow.edges_from(flow.block_of(branch.index)))
    starts.insert(edge.to);
  for (const std::uint32_t block : starts) {
    for (std::uint32_t at = flow.blocks()[block].first;
         depends(block) && at < flow.blocks()[block].end; ++at, ++steps_) {
      const Place place = branch.at(at);
      const dex::Instruction& instruction = place.instruction();
      if (copies && (instruction.op == Op::kConst || instruction.op == Op::kConstString)) {
        holds(from.by(hop_at(branch)), place, kWhole);
      } else if (keeps_outcome(place)) {
        holds(selected, place, paths_.only({PathStep::Kind::kTest}));
      }
    }
  }
}

void Propagation::select_all(const From& from, const Node& selected) {
  select_within(from, selected.method, selected.subject, [&](std::uint32_t offset) {
    if (selected.since == kAlways) return true;
    const auto place = place_of(constants_.bodies(), {selected.method, offset & 0xffffff});
    return place && runs_under(selected.since, *place);
  });
}

// The call sets going a task that was made elsewhere, or the part of a handler that its code picks.
void Propagation::select_posted(const From& from, const Place& call, std::uint32_t depth) {
  const auto run = [&](MethodId next, std::uint32_t guard) {
    if (can_decide(next)) add(from, {Kind::kSelected, kNoNode, next, depth + 1, kWhole, guard});
  };
  if (const Model* model = models_.of(call.called())) {
    for (const Callback& callback : model->callbacks) {
      const auto slot = slot_of(call, callback.from);
      if (!slot || !callback.to.ends_with("->handleMessage")) continue;
      const std::vector<Tag> tags = tags_of_message(constants_, call, *slot);
      if (tags.empty() || tags[0].values.size() != 1) continue;
      for (const MethodId target : dispatch_.overrides(
               callback.to, call, callback.on ? slot_of(call, *callback.on) : std::nullopt))
        run(target, guard_of(target, tags));
    }
    return;
  }
  const auto parameters = program_.parameters(program_.method(call.called()).proto);
  if (parameters.empty() ||
      !hierarchy_.is_a(parameters[0], hierarchy_.find("Ljava/lang/Runnable;")))
    return;
  const std::uint32_t slot = call.operand_count() - parameters.size();
  Trace trace = constants_.trace_from(call.method);
  const auto classes = constants_.classes(trace, call, slot);
  // More than one is a helper's work, done for each of its callers.
  if (!classes || classes->size() != 1) return;
  for (const MethodId next : inputs_.graph.handed_over(classes->front())) {
    if (program_.text(program_.method(next).name) == "run") run(next, kAlways);
  }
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
  const auto by = [&](std::uint32_t offset) {
    return from.by(depth == 0 ? from.hop : Hop{Hop::Kind::kStep, method, offset});
  };
  const auto runs = [&](MethodId next, std::uint32_t offset) {
    ++steps_;
    if (!can_decide(next) || !covers(offset)) return;
    const auto call =
        depth == 0 ? place_of(constants_.bodies(), {method, offset & 0xffffff}) : std::nullopt;
    const bool is_direct = call && call->is_call() && hierarchy_.resolve(call->called()) == next;
    add(by(offset), {Kind::kSelected, kNoNode, next, depth + 1, kWhole,
                     is_direct ? guard_of(*call, next) : kAlways});
  };
  inputs_.graph.each_edge(method, [&](const program::CallEdge& edge) {
    if (edge.kind != program::CallEdge::Kind::kInitialise &&
        !inputs_.graph.awaits_user(method, edge)) {
      runs(edge.to, edge.offset);
    }
  });
  for (const program::Use use :
       depth <= kPostingDepth ? program_.uses(method) : std::span<const program::Use>()) {
    if (use.table() != dex::Table::kMethod || !covers(use.offset)) continue;
    const std::string_view name = program_.text(program_.method({use.target}).name);
    const auto is_verb = [&](std::string_view verb) { return name.starts_with(verb); };
    if (hierarchy_.resolve(MethodId{use.target}) || std::ranges::none_of(kPostingVerbs, is_verb))
      continue;
    if (const auto call = place_of(constants_.bodies(), {method, use.offset}))
      select_posted(by(use.offset), *call, depth);
  }
  // Choosing which object to make chooses what a later call on it does.
  for (const program::Use use :
       depth == 0 ? program_.uses(method) : std::span<const program::Use>()) {
    const program::Class* made =
        use.op() == Op::kNewInstance ? program_.find_class({use.target}) : nullptr;
    if (made == nullptr || !covers(use.offset)) continue;
    for (const dex::DefinedMethod& defined : made->methods) {
      const program::Method& named = program_.method({defined.index});
      const auto is_chosen = [&](TypeId ancestor) {
        const MethodId called = program_.find_method({ancestor, named.name, named.proto});
        return called && inputs_.graph.targets(called).size() > 1;
      };
      if (!inputs_.graph.is_handed_over({defined.index}) &&
          std::ranges::any_of(hierarchy_.supertypes(made->type).subspan(1), is_chosen))
        runs({defined.index}, use.offset);
    }
  }
}

}  // namespace tripod::flow
