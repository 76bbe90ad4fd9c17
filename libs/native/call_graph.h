// Which function may run which, and how control first gets to each.
#pragma once

#include "native/code_map.h"

namespace tripod::native {

// One instruction.
struct Point {
  FunctionId function = kNoFunction;
  Address address = 0;
  friend auto operator<=>(const Point&, const Point&) = default;
};

// Calls, jumps to another function, and taking a function's address all count. Immutable.
class CallGraph {
 public:
  explicit CallGraph(const CodeMap& code);

  struct Edge {
    FunctionId from;
    FunctionId to;
    Address address;
  };
  struct ImportUse {
    const Import* import;
    Point at;
  };

  // Ordered by address, as is all else here.
  std::span<const Edge> edges() const { return edges_; }
  std::span<const Edge> calls_from(FunctionId function) const;
  std::vector<Edge> calls_to(FunctionId function) const;
  std::span<const ImportUse> import_uses() const { return import_uses_; }

 private:
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> first_from_;
  // Chains of edges with one target, the last first.
  std::vector<std::uint32_t> last_to_;
  std::vector<std::uint32_t> earlier_to_;
  std::vector<ImportUse> import_uses_;
};

// The shortest ways from a growing set of roots. A function stays with the roots that reached it
// first.
class Reach {
 public:
  Reach(const CallGraph& graph, std::uint32_t functions) : graph_(graph), ways_(functions, kNone) {}

  // Passes over kNoFunction.
  void add_roots(std::span<const FunctionId> roots);

  bool reaches(FunctionId function) const { return ways_[function] != kNone; }
  std::uint32_t count() const { return count_; }
  // The calls that lead from a root to `function`, which must be reached.
  std::vector<CallGraph::Edge> path_to(FunctionId function) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  static constexpr std::uint32_t kRoot = UINT32_MAX - 1;

  const CallGraph& graph_;
  std::vector<std::uint32_t> ways_;  // The edge by which each was reached.
  std::uint32_t count_ = 0;
};

// The functions whose addresses lie in the image's data, as in a table of handlers.
std::vector<FunctionId> functions_in_tables(const CodeMap& code);

}  // namespace tripod::native
