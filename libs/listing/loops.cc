#include "listing/loops.h"

namespace tripod::listing {

Loops::Loops(const Graph& graph) : dominators_(graph.nodes.size()), nodes_(graph.nodes.size()) {
  const auto count = static_cast<std::uint32_t>(graph.nodes.size());
  sources_ = program::Lists<std::uint32_t>(count, [&](auto add) {
    for (std::uint32_t from = 0; from < count; ++from) {
      graph.for_each_successor(graph.nodes[from], [&](std::uint32_t to) { add(to, from); });
    }
  });
  for (std::uint32_t node = 0; node < count; ++node) {
    std::uint32_t dominator = kNone;
    for (const std::uint32_t source : earlier_sources(node)) {
      dominator = dominator == kNone ? source : dominators_.common(dominator, source);
    }
    dominators_.add(dominator);
  }
  std::vector<std::uint32_t> pending;
  for (std::uint32_t header = count; header-- > 0;) {
    for (const std::uint32_t source : sources_[header]) {
      if (source >= header && dominators_.common(source, header) == header) {
        pending.push_back(source);
      }
    }
    if (!pending.empty()) collect(header, pending);
  }
}

std::span<const std::uint32_t> Loops::earlier_sources(std::uint32_t node) const {
  const auto all = sources_[node];
  return {all.begin(), std::ranges::lower_bound(all, node)};
}

bool Loops::contains(std::uint32_t header, std::uint32_t node) const {
  std::uint32_t loop = innermost(node);
  while (loop != kNone && loop > header) loop = outer(loop);
  return loop == header;
}

// Walks back from the edges that close the loop, taking each inner loop in one step.
void Loops::collect(std::uint32_t header, std::vector<std::uint32_t>& pending) {
  nodes_[header].loop = header;
  while (!pending.empty()) {
    const std::uint32_t node = outermost(pending.back());
    pending.pop_back();
    if (node == header) continue;
    if (is_header(node)) {
      nodes_[node].outer = header;
      nodes_[header].height = std::max(nodes_[header].height, nodes_[node].height + 1);
    } else {
      nodes_[node].loop = header;
    }
    nodes_[node].outermost = header;
    const auto sources = earlier_sources(node);
    pending.insert(pending.end(), sources.begin(), sources.end());
  }
  depth_ = std::max(depth_, nodes_[header].height);
}

std::uint32_t Loops::outermost(std::uint32_t node) {
  std::uint32_t top = node;
  while (nodes_[top].outermost != kNone) top = nodes_[top].outermost;
  while (node != top) node = std::exchange(nodes_[node].outermost, top);
  return top;
}

}  // namespace tripod::listing
