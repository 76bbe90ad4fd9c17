#include "program/triggers.h"

#include <algorithm>

namespace tripod::program {
namespace {

constexpr std::size_t kArcsPerMethod = 64;

}  // namespace

Triggers::Triggers(const CallGraph& graph, const Ownership& ownership)
    : graph_(graph), program_(graph.hierarchy().program()) {
  collect_arcs();
  start_all();
  // The answer to a request for permissions goes on with whatever made the request.
  std::vector<MethodId> askers;
  for (const MethodId request :
       graph.hierarchy().methods_named(program_.find_string("requestPermissions"))) {
    for (const Site site : program_.sites(request)) {
      if (graph.is_rooted(site.method) && !ownership.is_library(site.method))
        askers.push_back(site.method);
    }
  }
  if (askers.empty() || !std::ranges::all_of(askers, [&](MethodId id) { return needs_user(id); }))
    return;
  permission_answer_ = program_.find_string("onRequestPermissionsResult");
  for (Arc& arc : arcs_) arc.needs_user |= program_.method(arc.to).name == permission_answer_;
  start_all();
}

bool Triggers::waits_for_user(MethodId entry) const {
  return graph_.entries().needs_user(entry) || program_.method(entry).name == permission_answer_;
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
  }
}

}  // namespace tripod::program
