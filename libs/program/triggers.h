// Which code runs only because the user did something.
#pragma once

#include <set>

#include "program/call_graph.h"
#include "program/ownership.h"

namespace tripod::program {

// `from` may set `callback` going. See handovers.h.
struct Handover {
  MethodId from;
  MethodId callback;
};

// An instruction, by its offset, that needs the user though the rest of its method may not.
using Gate = std::pair<MethodId, std::uint32_t>;

// Immutable.
class Triggers {
 public:
  // One for each pair of methods that the call graph joins.
  struct Arc {
    MethodId from;
    MethodId to;
    std::uint32_t offset = 0;
    bool needs_user = false;
  };

  // What the call graph does not show. Each is given the triggers as they stand without it.
  struct Refinements {
    std::function<std::vector<Gate>(const Triggers&)> find_gates;
    std::function<std::vector<Handover>(const Triggers&)> find_handovers;
  };

  Triggers(const CallGraph& graph, const Ownership& ownership, const Refinements& refinements);

  const CallGraph& graph() const { return graph_; }
  std::span<const Arc> arcs() const { return arcs_; }

  // Whether the platform calls an entry method only after the user acted.
  bool waits_for_user(MethodId entry) const;
  // Whether every route to the method runs through the user's action, and there is one.
  bool needs_user(MethodId method) const { return states_[method.value] == State::kAttended; }
  bool needs_user(MethodId method, std::uint32_t offset) const {
    return needs_user(method) || gates_.contains({method, offset});
  }

 private:
  enum class State : std::uint8_t { kUnreached, kAttended, kUnattended };

  void collect_arcs();
  void follow_permission_requests(const Ownership& ownership);
  void close_gates(const std::vector<Gate>& gates);
  void follow_handovers(const std::vector<Handover>& handovers);
  void start_all();
  void spread(MethodId entry);

  const CallGraph& graph_;
  const Program& program_;
  std::vector<Arc> arcs_;             // Sorted by `from`.
  std::vector<std::uint32_t> first_;  // By method, into arcs_.
  std::vector<State> states_;
  std::set<Gate> gates_;
  // While they are weighed, by `from`.
  std::multimap<MethodId, MethodId> handovers_;
  std::set<MethodId> deferred_;  // Callbacks that wait for a handover.
  StringId permission_answer_;   // The callback's name, if the app asks only after the user acted.
};

}  // namespace tripod::program
