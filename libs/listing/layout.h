// Where each node goes among nested loops and try statements.
#pragma once

#include <optional>

#include "listing/graph.h"

namespace tripod::listing {

// A node's code, or a loop or a try that begins with it. The body of a loop or a try is the next
// place.
struct Place {
  enum class Kind : std::uint8_t { kNode, kLoop, kTry };
  Kind kind = Kind::kNode;
  // It comes after its parent's code. Otherwise it is inside: a branch, a case, a body, a handler.
  bool follows = false;
  std::uint32_t node = 0;
  std::uint32_t parent = kNone;
  std::uint32_t scope = kNone;  // The innermost loop or try around it.
  std::span<const Catch> catches;
};

struct Layout {
  std::vector<Place> places;         // Each after its parent.
  std::vector<std::uint32_t> entry;  // The first place of each node.
};

// Every node lies in try statements that give it exactly its own handlers, and every forward edge
// leads into a place or to one that follows an ancestor. Nothing if the nesting is too deep or too
// tangled. The result views `graph`.
std::optional<Layout> lay_out(const Routine& routine, const Graph& graph);

}  // namespace tripod::listing
