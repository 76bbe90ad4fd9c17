// Orders and trees over a method's graph, with no recursion.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tripod::listing {

// The vertices that `entry` reaches. `successors(vertex, add)` lists the edges, and of two
// successors the one listed first comes first where the graph allows.
template <class Successors>
std::vector<std::uint32_t> reverse_post_order(std::size_t count, std::uint32_t entry,
                                              Successors successors) {
  if (count == 1) return {entry};
  constexpr std::uint32_t kLeaving = 1U << 31;
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> stack;
  std::vector<bool> seen(count);
  order.reserve(count);
  stack.reserve(2 * count);
  for (stack.push_back(entry); !stack.empty();) {
    const std::uint32_t vertex = stack.back();
    stack.pop_back();
    if (vertex >= kLeaving) {
      order.push_back(vertex - kLeaving);
    } else if (!seen[vertex]) {
      seen[vertex] = true;
      stack.push_back(vertex + kLeaving);
      successors(vertex, [&](std::uint32_t next) { stack.push_back(next); });
    }
  }
  std::ranges::reverse(order);
  return order;
}

// A tree that grows at its leaves, and finds common ancestors in logarithmic time.
class Ancestry {
 public:
  explicit Ancestry(std::size_t expected) { links_.reserve(expected); }

  // Vertices are numbered as they are added. The first is the root, whatever `parent` says.
  void add(std::uint32_t parent) {
    if (links_.empty()) {
      links_.push_back({});
      return;
    }
    const Link near = links_[parent];
    const Link far = links_[near.skip];
    const bool even = near.depth - far.depth == far.depth - links_[far.skip].depth;
    links_.push_back({parent, even ? far.skip : parent, near.depth + 1});
  }

  std::uint32_t parent(std::uint32_t vertex) const { return links_[vertex].parent; }

  std::uint32_t common(std::uint32_t a, std::uint32_t b) const {
    if (links_[a].depth < links_[b].depth) std::swap(a, b);
    while (links_[a].depth > links_[b].depth) {
      a = links_[links_[a].skip].depth >= links_[b].depth ? links_[a].skip : links_[a].parent;
    }
    while (a != b) {
      const bool apart = links_[a].skip != links_[b].skip;
      a = apart ? links_[a].skip : links_[a].parent;
      b = apart ? links_[b].skip : links_[b].parent;
    }
    return a;
  }

 private:
  struct Link {
    std::uint32_t parent = 0;
    std::uint32_t skip = 0;  // A higher ancestor, at distances that form a skew binary number.
    std::uint32_t depth = 0;
  };
  std::vector<Link> links_;
};

}  // namespace tripod::listing
