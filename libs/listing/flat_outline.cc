#include "listing/sequence.h"

namespace tripod::listing {

Outline flat_outline(const Routine& routine, const Graph& graph) {
  using Kind = Statement::Kind;
  OutlineBuilder builder(routine, graph);
  std::vector<std::uint32_t> labels(graph.nodes.size(), kNone);
  const auto jump = [&](std::uint32_t target) {
    if (labels[target] == kNone) labels[target] = builder.new_label(true);
    return builder.one({.kind = Kind::kGoto, .label = labels[target]}, false);
  };
  std::vector<Sequence> parts;
  parts.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    Sequence part = builder.statements(node);
    if (node.exit == Node::Exit::kBranch) {
      part = builder.join(part,
                          builder.nest({.kind = Kind::kIf, .value = node.test}, jump(node.taken)));
    } else if (node.exit == Node::Exit::kSwitch) {
      part = builder.join(part, builder.nest({.kind = Kind::kSwitch, .value = node.test},
                                             builder.cases(node, jump)));
    }
    if (is_try(node.guard))
      part = builder.guard(part, graph.catches(node.guard), node.offset, jump);
    if (node.exit != Node::Exit::kStop && node.next != parts.size() + 1) {
      part = builder.join(part, jump(node.next));
    }
    parts.push_back(part);
  }
  Sequence all;
  for (std::uint32_t id = 0; id < parts.size(); ++id) {
    if (labels[id] != kNone) {
      const Statement label{
          .kind = Kind::kLabel, .label = labels[id], .offset = graph.nodes[id].offset};
      all = builder.join(all, builder.one(label));
    }
    all = builder.join(all, parts[id]);
  }
  return std::move(builder).finish(all);
}

}  // namespace tripod::listing
