// Dominators and loops.
#pragma once

#include "listing/graph.h"
#include "listing/walk.h"

namespace tripod::listing {

// An edge that goes back to a node which does not dominate it is left out of all this, and is later
// shown as a goto.
class Loops {
 public:
  explicit Loops(const Graph& graph);

  const Ancestry& dominators() const { return dominators_; }
  // Those that come before `node`, once for each edge.
  std::span<const std::uint32_t> earlier_sources(std::uint32_t node) const;

  // A loop is named by its header. These give kNone for no loop.
  std::uint32_t innermost(std::uint32_t node) const { return nodes_[node].loop; }
  std::uint32_t outer(std::uint32_t header) const { return nodes_[header].outer; }
  bool is_header(std::uint32_t node) const { return innermost(node) == node; }
  // Takes time in proportion to depth().
  bool contains(std::uint32_t header, std::uint32_t node) const;
  std::uint32_t depth() const { return depth_; }

 private:
  struct Membership {
    std::uint32_t loop = kNone;
    std::uint32_t outer = kNone;
    std::uint32_t outermost = kNone;  // Found so far.
    std::uint32_t height = 1;
  };

  void collect(std::uint32_t header, std::vector<std::uint32_t>& pending);
  std::uint32_t outermost(std::uint32_t node);

  program::Lists<std::uint32_t> sources_;  // In order.
  Ancestry dominators_;
  std::vector<Membership> nodes_;
  std::uint32_t depth_ = 0;
};

}  // namespace tripod::listing
