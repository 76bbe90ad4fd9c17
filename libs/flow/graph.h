// The graph of facts that the propagation builds. It is the same for every source, so each method
// is worked out once for each thing that enters it, and a flow is a path through the graph.
#pragma once

#include <deque>

#include "flow/origins.h"
#include "flow/paths.h"

namespace tripod::flow {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;
inline constexpr std::uint32_t kAlways = UINT32_MAX;

// Slots of kEntry and kExit nodes that are not parameters.
inline constexpr std::uint32_t kReturned = UINT32_MAX;
inline constexpr std::uint32_t kThrown = UINT32_MAX - 1;
// Put in a store under a key that may be the caller's choice. `since` numbers the call that did.
inline constexpr std::uint32_t kStored = UINT32_MAX - 2;
// And upwards: read from a store under a key that only some callers give.
inline constexpr std::uint32_t kLoaded = 1 << 16;

struct Node {
  enum class Kind : std::uint32_t {
    kSource,    // `subject` numbers it.
    kHolds,     // Value `subject` holds the data at `path`, from instruction `since` on.
    kWritten,   // The same, because the object was changed: whoever else has it sees that too.
    kEntry,     // The data enters `method` in slot `subject`. It is the `context` of what follows.
                // `since` is a guard, as it is for kSelected: see Propagation::guards_.
    kExit,      // The data leaves `method` in slot `subject`.
    kField,     // Field `subject` holds it, in any object; `since` is 0 if by a write inside it.
    kStore,     // Store `subject` holds it, under key `since`. `method` is a library's writer.
    kSelected,  // The data decides whether `method` runs; `subject` counts the calls since.
    kSink,      // It reaches capability `since` at instruction offset `subject`.
  };
  Kind kind;
  // The kEntry through which the data came, to whose callers alone it may return. With kNoNode it
  // arose here or came from memory, and returns to every caller.
  NodeId context = kNoNode;
  MethodId method;
  std::uint32_t subject = 0;
  Path path = kWhole;
  std::uint32_t since = kAlways;

  friend bool operator==(const Node&, const Node&) = default;
};

// What an edge stands for.
struct Hop {
  enum class Kind : std::uint8_t {
    kQuiet,  // Not worth showing.
    kStep,
    kWrite,    // A platform call that puts the data into an object, such as a stream.
    kChannel,  // That object turns out to lead to a sink.
    kBranch,   // From here on the data only decides what runs.
  };
  Kind kind = Kind::kQuiet;
  MethodId method;
  std::uint32_t offset = 0;
  NodeId through = kNoNode;  // For a call that is passed over: the callee's kExit.
};

inline Hop hop_at(const Place& place, Hop::Kind kind = Hop::Kind::kStep) {
  return {kind, place.method, place.instruction().offset};
}

class Graph {
 public:
  struct Edge {
    NodeId from;
    NodeId to;
    Hop hop;
    std::uint32_t next;  // The edge before it from the same node.
  };
  static constexpr std::uint32_t kNoEdge = UINT32_MAX;

  std::size_t size() const { return nodes_.size(); }
  const Node& node(NodeId id) const { return nodes_[id].node; }
  const Edge& edge(std::uint32_t id) const { return edges_[id]; }
  std::uint32_t last_edge_from(NodeId id) const { return nodes_[id].last_edge; }
  // The edge that first led to a node. Within a context these lead back to its kEntry.
  std::uint32_t first_edge_to(NodeId id) const { return nodes_[id].first_edge; }

  // The node's id, and whether it is new.
  std::pair<NodeId, bool> add(const Node& node) {
    using program::IdTable;
    std::uint64_t hash =
        IdTable::mix(static_cast<std::uint64_t>(node.kind), std::uint64_t{node.context} << 32);
    hash = IdTable::mix(hash, std::uint64_t{node.method.value} << 32 | node.subject);
    hash = IdTable::mix(hash, std::uint64_t{node.path} << 32 | node.since);
    const NodeId id = table_.intern(hash, nodes_.size(),
                                    [&](NodeId known) { return nodes_[known].node == node; });
    const bool is_new = id == nodes_.size();
    if (is_new) nodes_.push_back({node});
    return {id, is_new};
  }

  void connect(NodeId from, NodeId to, const Hop& hop) {
    const auto id = static_cast<std::uint32_t>(edges_.size());
    edges_.push_back({from, to, hop, std::exchange(nodes_[from].last_edge, id)});
    if (nodes_[to].first_edge == kNoEdge) nodes_[to].first_edge = id;
  }

 private:
  struct Entry {
    Node node;
    std::uint32_t last_edge = kNoEdge;
    std::uint32_t first_edge = kNoEdge;
  };

  std::deque<Entry> nodes_;
  std::deque<Edge> edges_;
  program::IdTable table_;
};

}  // namespace tripod::flow
