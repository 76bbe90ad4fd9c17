#include "flow/gates.h"

#include <algorithm>
#include <ranges>

#include "base/class_names.h"
#include "flow/tags.h"
#include "flow/taps.h"

namespace tripod::flow {
namespace {

using dex::Op;

constexpr std::size_t kMostSenders = 16;
constexpr std::size_t kMostHelpers = 16;

// The tags of each intent that names the component with no action by the user. Nothing if one of
// them cannot be made out, or if the user sends none.
std::optional<std::vector<std::vector<Tag>>> unattended_intents(Constants& constants,
                                                                const program::Triggers& triggers,
                                                                TypeId component) {
  const program::Program& program = constants.hierarchy().program();
  const program::StringId name = program.find_string(java_name(program.descriptor(component)));
  if (name && !program.sites(name).empty()) return std::nullopt;
  std::vector<program::Site> senders;
  bool has_attended = false;
  for (const program::Site site : program.sites(component)) {
    if (site.op() == Op::kNewInstance) return std::nullopt;
    if (site.op() != Op::kConstClass || !triggers.graph().is_reachable(site.method)) continue;
    has_attended |= triggers.needs_user(site.method);
    if (!triggers.needs_user(site.method)) senders.push_back(site);
  }
  if (!has_attended || senders.empty() || senders.size() > kMostSenders) return std::nullopt;
  std::vector<std::vector<Tag>> intents;
  for (const program::Site site : senders) {
    const auto named = place_of(constants.bodies(), site);
    if (!named) return std::nullopt;
    for (const Operand use : named->values->uses(named->index)) {
      const Place address = named->at(use.instruction);
      if (!address.is_call() ||
          program.descriptor(program.method(address.called()).owner) != "Landroid/content/Intent;")
        return std::nullopt;
      // Each call that takes the intent, as it stands by then.
      const auto made = address.values->origins({address.index, 0});
      if (made.size() != 1) return std::nullopt;
      std::vector<Place> names = constants.trace_from(site.method).calls_on(address.at(made[0]));
      names.push_back(address.at(made[0]));
      const std::size_t before = intents.size();
      for (const Place& intent : names) {
        for (const Operand sent : intent.values->uses(intent.index)) {
          if (sent.slot == 0 &&
              intent.values->instruction(sent.instruction).op != Op::kInvokeStatic &&
              intent.at(sent.instruction).is_call())
            continue;
          intents.push_back(tags_of_intent(constants, intent.at(sent.instruction), sent.slot));
        }
      }
      if (intents.size() == before) return std::nullopt;
    }
  }
  return intents;
}

// Adds the instructions that cannot run with any of the lists of tags.
void add_gates(Constants& constants, MethodId method, std::span<const std::vector<Tag>> ways_in,
               std::vector<program::Gate>& gates) {
  const Values* values = constants.bodies().of(method);
  if (values == nullptr) return;
  const program::ControlFlow& flow = values->flow();
  std::vector<bool> is_open(flow.blocks().size());
  for (const std::vector<Tag>& tags : ways_in) {
    const std::vector<bool> runs = blocks_run_with(constants, {method, values}, tags);
    for (std::size_t block = 0; block < runs.size(); ++block)
      is_open[block] = is_open[block] || runs[block];
  }
  for (std::uint32_t at = 0; at < flow.instructions().size(); ++at) {
    if (!is_open[flow.block_of(at)] && flow.is_live(flow.block_of(at)))
      gates.emplace_back(method, flow.instructions()[at].offset);
  }
}

void gate_components(Constants& constants, const program::Triggers& triggers,
                     std::vector<program::Gate>& gates) {
  const program::Program& program = constants.hierarchy().program();
  const TypeId intent = constants.hierarchy().find("Landroid/content/Intent;");
  for (const program::Root& root : triggers.graph().entries().roots()) {
    if (!root.is_internal() || root.kind == pb::Entry::activity ||
        constants.ownership().is_library(root.type))
      continue;
    auto intents = unattended_intents(constants, triggers, root.type);
    if (!intents) continue;
    for (const MethodId callback : triggers.graph().handed_over(root.type)) {
      const auto parameters = program.parameters(program.method(callback).proto);
      const auto taken = std::ranges::find(parameters, intent);
      // Other components may inherit it, and the app may call it with intents of its own.
      if (taken == parameters.end() || !program.sites(callback).empty() ||
          constants.hierarchy().subtypes(program.method(callback).owner).size() > 1) {
        continue;
      }
      for (Tag& tag : std::views::join(*intents)) tag.slot = taken - parameters.begin() + 1;
      add_gates(constants, callback, *intents, gates);
    }
  }
}

// The app's own methods that take a flag or a code, and that the user's actions share with others.
std::map<MethodId, std::set<MethodId>> unattended_callers(Constants& constants,
                                                          const program::Triggers& triggers) {
  const program::Program& program = constants.hierarchy().program();
  const auto is_code = [&](TypeId type) {
    return program.descriptor(type) == "Z" || program.descriptor(type) == "I";
  };
  std::map<MethodId, std::set<MethodId>> callers;
  std::vector<bool> is_helper(program.method_count());
  for (const auto& arc : triggers.arcs()) {
    if (callers.size() < kMostHelpers && triggers.needs_user(arc.from) &&
        !triggers.needs_user(arc.to) && !constants.ownership().is_library(arc.to) &&
        !triggers.graph().is_handed_over(arc.to) && program.sites(arc.to).size() <= kMostSenders &&
        std::ranges::any_of(program.parameters(program.method(arc.to).proto), is_code)) {
      callers[arc.to];
      is_helper[arc.to.value] = true;
    }
  }
  for (const auto& arc : triggers.arcs()) {
    if (is_helper[arc.to.value] && !triggers.needs_user(arc.from)) callers[arc.to].insert(arc.from);
  }
  return callers;
}

void gate_helpers(Constants& constants, const program::Triggers& triggers,
                  std::vector<program::Gate>& gates) {
  const auto& roots = triggers.graph().entries().roots();
  for (const auto& [helper, callers] : unattended_callers(constants, triggers)) {
    std::vector<std::vector<Tag>> calls;
    std::set<MethodId> seen;
    const std::vector<program::Site> sites = constants.hierarchy().callers(helper);
    if (sites.size() > kMostSenders ||
        std::ranges::count(roots, helper, &program::Root::method) > 0)
      continue;
    for (const program::Site site : sites) {
      const auto call =
          callers.contains(site.method) ? place_of(constants.bodies(), site) : std::nullopt;
      if (!call || !call->is_call()) continue;
      calls.push_back(tags_of_call(constants, *call));
      seen.insert(site.method);
    }
    // Reflection may pass anything.
    if (!calls.empty() && seen == callers) add_gates(constants, helper, calls, gates);
  }
}

// What is put in a notification's intent goes nowhere until the user taps it.
void gate_notifications(Constants& constants, const program::Triggers& triggers,
                        std::vector<program::Gate>& gates) {
  for (const MethodId maker :
       constants.apis().methods("Landroid/app/PendingIntent;->getActivity")) {
    for (const program::Site site : constants.hierarchy().program().sites(maker)) {
      if (constants.ownership().is_library(site.method) ||
          !triggers.graph().is_reachable(site.method) || triggers.needs_user(site.method))
        continue;
      const auto call = place_of(constants.bodies(), site);
      if (call && waits_for_tap(constants, *call))
        gates.emplace_back(site.method, call->instruction().offset);
    }
  }
}

}  // namespace

std::vector<program::Gate> find_gates(Constants& constants, const program::Triggers& triggers) {
  std::vector<program::Gate> gates;
  gate_components(constants, triggers, gates);
  gate_helpers(constants, triggers, gates);
  gate_notifications(constants, triggers, gates);
  return gates;
}

}  // namespace tripod::flow
