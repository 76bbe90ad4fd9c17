// Which code runs only because the user did something.
#pragma once

#include "program/call_graph.h"
#include "program/ownership.h"

namespace tripod::program {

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

  Triggers(const CallGraph& graph, const Ownership& ownership);

  const CallGraph& graph() const { return graph_; }
  std::span<const Arc> arcs() const { return arcs_; }

  // Whether the platform calls an entry method only after the user acted.
  bool waits_for_user(MethodId entry) const;
  // Whether every route to the method runs through the user's action, and there is one.
  bool needs_user(MethodId method) const { return states_[method.value] == State::kAttended; }

 private:
  enum class State : std::uint8_t { kUnreached, kAttended, kUnattended };

  void collect_arcs();
  void start_all();
  void spread(MethodId entry);

  const CallGraph& graph_;
  const Program& program_;
  std::vector<Arc> arcs_;             // Sorted by `from`.
  std::vector<std::uint32_t> first_;  // By method, into arcs_.
  std::vector<State> states_;
  StringId permission_answer_;  // The callback's name, if the app asks only after the user acted.
};

}  // namespace tripod::program
