#include "program/triggers.h"

#include <algorithm>

namespace tripod::program {
namespace {

constexpr std::size_t kArcsPerMethod = 64;

}  // namespace

Triggers::Triggers(const CallGraph& graph, const Ownership& ownership,
                   const Refinements& refinements)
    : graph_(graph), program_(graph.hierarchy().program()) {
  collect_arcs();
  start_all();
  follow_permission_requests(ownership);
  close_gates(refinements.find_gates(*this));
  follow_handovers(refinements.find_handovers(*this));
}

void Triggers::close_gates(const std::vector<Gate>& gates) {
  if (gates.empty()) return;
  gates_.insert(gates.begin(), gates.end());
  for (auto gate = gates_.begin(); gate != gates_.end();
       gate = gates_.upper_bound({gate->first, UINT32_MAX})) {
    const MethodId from = gate->first;
    std::set<MethodId> open;
    graph_.each_edge(from, [&](const CallEdge& edge) {
      if (!gates_.contains({from, edge.offset})) open.insert(edge.to);
    });
    for (std::uint32_t i = first_[from.value]; i < first_[from.value + 1]; ++i)
      arcs_[i].needs_user |= !open.contains(arcs_[i].to);
  }
  start_all();
}

// The answer to a request for permissions goes on with whatever made the request.
void Triggers::follow_permission_requests(const Ownership& ownership) {
  std::vector<MethodId> askers;
  for (const MethodId request :
       graph_.hierarchy().methods_named(program_.find_string("requestPermissions"))) {
    for (const Site site : program_.sites(request)) {
      if (graph_.is_rooted(site.method) && !ownership.is_library(site.method))
        askers.push_back(site.method);
    }
  }
  if (askers.empty() || !std::ranges::all_of(askers, [&](MethodId id) { return needs_user(id); }))
    return;
  permission_answer_ = program_.find_string("onRequestPermissionsResult");
  for (Arc& arc : arcs_) arc.needs_user |= program_.method(arc.to).name == permission_answer_;
  start_all();
}

// A callback needs the user if all that sets it going does, wherever its object was made.
void Triggers::follow_handovers(const std::vector<Handover>& handovers) {
  if (handovers.empty()) return;
  for (const auto [from, callback] : handovers) {
    handovers_.emplace(from, callback);
    deferred_.insert(callback);
  }
  std::vector<Arc*> changed;
  for (Arc& arc : arcs_) {
    if (deferred_.contains(arc.to) && !std::exchange(arc.needs_user, true)) changed.push_back(&arc);
  }
  start_all();
  handovers_.clear();
  std::erase_if(deferred_, [&](MethodId callback) { return !needs_user(callback); });
  for (Arc* arc : changed) arc->needs_user = deferred_.contains(arc->to);
}

bool Triggers::waits_for_user(MethodId entry) const {
  return graph_.entries().needs_user(entry) || deferred_.contains(entry) ||
         program_.method(entry).name == permission_answer_;
}

void Triggers::collect_arcs() {
  const std::size_t most = (kArcsPerMethod * program_.method_count()) + (1 << 20);
  std::vector<std::uint32_t> last_arc(program_.method_count(), UINT32_MAX);
  for (MethodId from{0}; from.value < program_.method_count(); ++from.value) {
    first_.push_back(arcs_.size());
    if (!graph_.is_reachable(from) || arcs_.size() >= most) continue;
    graph_.each_edge(from, [&](const CallEdge& edge) {
      std::uint32_t& last = last_arc[edge.to.value];
      const bool is_new = last == UINT32_MAX || last < first_.back();
      if (!is_new && !arcs_[last].needs_user) return;
      const Arc arc{from, edge.to, edge.offset, graph_.awaits_user(from, edge)};
      if (is_new) {
        last = arcs_.size();
        arcs_.push_back(arc);
      } else if (!arc.needs_user) {
        arcs_[last] = arc;
      }
    });
  }
  first_.push_back(arcs_.size());
}

// An internal component counts as started by itself only if nothing is seen to start it.
void Triggers::start_all() {
  states_.assign(program_.method_count(), State::kUnreached);
  std::vector<MethodId> unexplained;
  for (const bool internal : {false, true}) {
    for (const Root& root : graph_.entries().roots()) {
      if (root.is_internal() != internal) continue;
      for (const MethodId entry : graph_.entry_methods(root)) {
        if (!internal) spread(entry);
        if (states_[entry.value] == State::kUnreached) unexplained.push_back(entry);
      }
    }
  }
  for (const MethodId entry : unexplained) spread(entry);
}

void Triggers::spread(MethodId entry) {
  std::vector<MethodId> pending;
  const auto raise = [&](MethodId method, State state) {
    if (states_[method.value] >= state) return;
    states_[method.value] = state;
    pending.push_back(method);
  };
  raise(entry, waits_for_user(entry) ? State::kAttended : State::kUnattended);
  while (!pending.empty()) {
    const std::uint32_t from = pending.back().value;
    pending.pop_back();
    for (std::uint32_t i = first_[from]; i < first_[from + 1]; ++i)
      raise(arcs_[i].to, arcs_[i].needs_user ? State::kAttended : states_[from]);
    for (auto [next, end] = handovers_.equal_range({from}); next != end; ++next)
      raise(next->second, states_[from]);
  }
}

}  // namespace tripod::program
