#include "native/call_graph.h"

#include <algorithm>
#include <utility>

#include "base/byte_reader.h"

namespace tripod::native {
namespace {

constexpr std::uint32_t kNoEdge = UINT32_MAX;

}  // namespace

CallGraph::CallGraph(const CodeMap& code) : last_to_(code.size(), kNoEdge) {
  first_from_.reserve(code.size() + 1);
  edges_.reserve(code.references().size());
  earlier_to_.reserve(code.references().size());
  for (FunctionId function = 0; function < code.size(); ++function) {
    first_from_.push_back(edges_.size());
    if (code.is_stub(function)) continue;
    for (const Reference& reference : code.references(function)) {
      const Target target = code.target(reference);
      if (target.import != nullptr)
        import_uses_.push_back({target.import, {function, reference.from}});
      if (target.function == kNoFunction || target.function == function) continue;
      earlier_to_.push_back(std::exchange(last_to_[target.function], edges_.size()));
      edges_.push_back({function, target.function, reference.from});
    }
  }
  first_from_.push_back(edges_.size());
}

std::span<const CallGraph::Edge> CallGraph::calls_from(FunctionId function) const {
  return edges().subspan(first_from_[function], first_from_[function + 1] - first_from_[function]);
}

std::vector<CallGraph::Edge> CallGraph::calls_to(FunctionId function) const {
  std::vector<Edge> calls;
  for (std::uint32_t edge = last_to_[function]; edge != kNoEdge; edge = earlier_to_[edge])
    calls.push_back(edges_[edge]);
  std::ranges::reverse(calls);
  return calls;
}

void Reach::add_roots(std::span<const FunctionId> roots) {
  std::vector<FunctionId> queue;
  const auto visit = [&](FunctionId function, std::uint32_t way) {
    if (function == kNoFunction || reaches(function)) return;
    ways_[function] = way;
    queue.push_back(function);
  };
  for (const FunctionId root : roots) visit(root, kRoot);
  for (std::size_t next = 0; next < queue.size();) {
    for (const CallGraph::Edge& edge : graph_.calls_from(queue[next++]))
      visit(edge.to, &edge - graph_.edges().data());
  }
  count_ += queue.size();
}

std::vector<CallGraph::Edge> Reach::path_to(FunctionId function) const {
  std::vector<CallGraph::Edge> path;
  for (; ways_[function] != kRoot; function = path.back().from)
    path.push_back(graph_.edges()[ways_[function]]);
  std::ranges::reverse(path);
  return path;
}

std::vector<FunctionId> functions_in_tables(const CodeMap& code) {
  const Image& image = code.image();
  std::vector<FunctionId> functions;
  const auto add = [&](Address target) {
    if (const FunctionId function = code.starting_at(target); function != kNoFunction)
      functions.push_back(function);
  };
  for (const Pointer& pointer : image.relocations) add(pointer.target);
  for (const Region& region : image.data) {
    // What must be relocated cannot be read-only in an ELF file.
    if (image.format == Format::kElf && image.is_relocatable && !region.writable) continue;
    ByteReader reader(region.content, -region.address % image.word);
    while (reader.remaining() >= image.word) {
      const Address slot = region.address + reader.offset();
      const Address stored = image.word == 8 ? reader.u64() : reader.u32();
      if (image.format != Format::kMachO) {
        if (stored != 0 && is_within(image, stored)) add(stored);
      } else if (region.writable) {
        add(image.pointer_at(slot).value_or(0));
      }
    }
  }
  return functions;
}

}  // namespace tripod::native
