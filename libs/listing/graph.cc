#include "listing/graph.h"

#include <algorithm>

#include "listing/walk.h"

namespace tripod::listing {
namespace {

using dex::Op;
using program::Edge;
using Exit = Node::Exit;

constexpr std::uint32_t kMaxChoiceWeight = 110;

// Until renumber(), the first nodes are the blocks. A block that only one jump reaches is added to
// the node that jumps, and branches become && || and ?: as soon as their parts are complete.
class Folder {
 public:
  Folder(Routine& routine, bool plain)
      : routine_(routine), flow_(routine.flow), nodes_(graph_.nodes), plain_(plain) {}

  Graph fold() && {
    nodes_.resize(flow_.blocks().size());
    links_.resize(nodes_.size());
    skip_empty_blocks();
    read_guards();
    for (const std::uint32_t block : routine_.order) {
      if (links_[block].target == block) fold_block(block);
    }
    if (nodes_.size() == 1) return std::move(graph_);
    for (std::uint32_t id = 0, end = nodes_.size(); id < end && !plain_; ++id) {
      return_early(nodes_[id]);
      if (!graph_.guards.empty()) split_off_test(id);
    }
    renumber();
    return std::move(graph_);
  }

 private:
  struct Link {
    std::uint32_t target = kNone;  // Where a jump to this block ends up.
    std::uint32_t arrivals = 0;
    std::uint32_t sources = 0;     // The sum of the finished nodes that jump here.
    Guard upcoming = kUnguarded;   // Of the next instruction after the block that can throw.
    Guard opening = kCannotThrow;  // Of the first in the block that can.
  };

  bool is_empty(std::uint32_t block) const {
    const auto [first, end] = flow_.blocks()[block];
    return std::ranges::all_of(std::span(routine_.terms).subspan(first, end - first),
                               &Term::hidden);
  }

  void skip_empty_blocks() {
    constexpr std::uint32_t kVisiting = kNone - 1;
    const auto after = [&](std::uint32_t block) { return flow_.edges_from(block)[0].to; };
    for (const std::uint32_t start : routine_.order) {
      std::uint32_t end = start;
      for (; links_[end].target == kNone && is_empty(end); end = after(end)) {
        links_[end].target = kVisiting;
      }
      if (links_[end].target >= kVisiting) links_[end].target = end;
      for (std::uint32_t at = start; at != end; at = after(at)) {
        links_[at].target = links_[end].target;
      }
      // The rest of an empty endless loop.
      for (std::uint32_t at = end; is_loop_left(at);) links_[at = after(at)].target = end;
    }
    // An entry that counts twice is never taken for the target of a single jump.
    links_[links_[0].target].arrivals += 2;
    for (const std::uint32_t block : routine_.order) {
      for (const Edge& edge : flow_.edges_from(block)) {
        if (edge.kind == Edge::Kind::kException) {
          links_[target(edge)].arrivals += 2;
        } else if (links_[block].target == block) {
          ++links_[target(edge)].arrivals;
        }
      }
    }
  }

  bool is_loop_left(std::uint32_t block) const {
    const auto edges = flow_.edges_from(block);
    return !edges.empty() && target(edges[0]) == kNone - 1;
  }

  std::uint32_t target(const Edge& edge) const { return links_[edge.to].target; }

  void read_guards() {
    if (routine_.guards.size() == 1) return;
    for (const auto edges : routine_.guards) {
      std::vector<Catch>& catches = graph_.guards.emplace_back();
      for (const Edge& edge : edges) {
        const Term& first = routine_.terms[flow_.blocks()[edge.to].first];
        const bool receives = first.hidden && routine_.op(first) == Op::kMoveException;
        catches.push_back({edge.caught, target(edge), receives ? first.result : kNone});
      }
    }
    Guard upcoming = kUnguarded;
    for (std::uint32_t at = flow_.instructions().size(); at-- > 0;) {
      const std::uint32_t block = flow_.block_of(at);
      if (at + 1 == flow_.blocks()[block].end) links_[block].upcoming = upcoming;
      upcoming = joint(routine_.terms[at].guard, upcoming);
      links_[block].opening = joint(routine_.terms[at].guard, links_[block].opening);
    }
  }

  // The node that holds the only jump to `id`, if there is one.
  std::uint32_t only_source(std::uint32_t id) const {
    return links_[id].arrivals == 1 && !plain_ ? links_[id].sources - 1 : kNone;
  }
  void link(std::uint32_t from, std::uint32_t to) { links_[to].sources += from + 1; }
  void unlink(std::uint32_t from, std::uint32_t to) { links_[to].sources -= from + 1; }

  void fold_block(std::uint32_t block) {
    const auto [first, end] = flow_.blocks()[block];
    std::uint32_t id = only_source(block);
    if (id == kNone || nodes_[id].exit != Exit::kJump) {
      id = block;
      nodes_[id].offset = flow_.instructions()[first].offset;
    }
    const Op last = flow_.instructions()[end - 1].op;
    const bool tests = last == Op::kIf || last == Op::kIfZero || last == Op::kSwitch;
    for (std::uint32_t at = first; at < end; ++at) {
      Term& term = routine_.terms[at];
      if (term.hidden) continue;
      const bool is_test = tests && at + 1 == end;
      const bool leaves_try = is_test && is_past_try(block, nodes_[id].guard);
      if (!plain_ && !leaves_try) fold_operands(routine_, term, nodes_[id]);
      if (leaves_try || !agree(term.guard, nodes_[id].guard)) id = extend(id, term);
      nodes_[id].guard = joint(nodes_[id].guard, term.guard);
      if (is_test) {
        nodes_[id].test = folded(at);
      } else {
        term.previous = std::exchange(nodes_[id].last, at);
      }
    }
    read_exit(block, nodes_[id]);
    graph_.for_each_jump(nodes_[id], [&](std::uint32_t next) { link(id, next); });
    while (id != kNone) id = nodes_[id].exit == Exit::kBranch ? join_tests(id) : join_arms(id);
  }

  // Whether the test that ends `block` should stay out of the try that it follows, because its
  // branches would all have to break out.
  bool is_past_try(std::uint32_t block, Guard guard) const {
    if (!is_try(guard) || guard == links_[block].upcoming) return false;
    const auto edges = flow_.edges_from(block);
    return edges.size() != 2 || std::ranges::none_of(edges, [&](const Edge& edge) {
             return agree(links_[target(edge)].opening, guard);
           });
  }

  // A new node that `id` runs into, and that starts with `term`.
  std::uint32_t extend(std::uint32_t id, const Term& term) {
    nodes_[id].exit = Exit::kJump;
    nodes_[id].next = nodes_.size();
    nodes_.push_back({.offset = routine_.instruction(term).offset});
    links_.push_back({.arrivals = 1, .sources = id + 1});
    return nodes_[id].next;
  }

  void read_exit(std::uint32_t block, Node& node) {
    const Op op = flow_.instructions()[flow_.blocks()[block].end - 1].op;
    const auto edges = flow_.edges_from(block);
    node.exit = Exit::kStop;
    if (edges.empty() || edges[0].kind == Edge::Kind::kException) return;
    node.exit = Exit::kJump;
    node.next = target(edges[0]);
    if (op == Op::kIf || op == Op::kIfZero) {
      node.exit = Exit::kBranch;
      node.taken = target(edges[1]);
    } else if (op == Op::kSwitch) {
      node.exit = Exit::kSwitch;
      node.cases.first = graph_.cases.size();
      for (const Edge& edge : edges.subspan(1)) {
        if (target(edge) != node.next) graph_.cases.push_back({edge.key, target(edge)});
      }
      node.cases.count = graph_.cases.size() - node.cases.first;
      std::ranges::stable_sort(node.cases.of(graph_.cases), {}, &Case::node);
    }
  }

  std::uint32_t add_term(Term::Kind kind, std::initializer_list<Operand> operands) {
    Term term{.kind = kind, .ordered = true, .weight = 4};
    term.instruction = routine_.terms[operands.begin()->index].instruction;
    term.operands = {static_cast<std::uint32_t>(routine_.operands.size()),
                     static_cast<std::uint32_t>(operands.size())};
    for (const Operand& operand : operands) {
      term.guard = joint(term.guard, routine_.terms[operand.index].guard);
      term.weight += routine_.terms[operand.index].weight;
      routine_.operands.push_back(operand);
    }
    routine_.terms.push_back(term);
    return routine_.terms.size() - 1;
  }

  std::uint32_t weight(std::uint32_t term) const { return routine_.terms[term].weight; }

  // Makes `a && b` or `a || b` of a bare test and the test before it. Returns the node of both.
  std::uint32_t join_tests(std::uint32_t id) {
    const std::uint32_t outer_id = only_source(id);
    if (outer_id == kNone || nodes_[id].last != kNone) return kNone;
    Node& outer = nodes_[outer_id];
    const Node& inner = nodes_[id];
    if (outer.exit != Exit::kBranch || !agree(outer.guard, inner.guard) ||
        weight(outer.test.index) + weight(inner.test.index) > kMaxWeight) {
      return kNone;
    }
    const std::uint32_t shared = outer.next == id ? outer.taken : outer.next;
    if (shared != inner.taken && shared != inner.next) return kNone;
    const Operand to_shared = shared == outer.taken ? outer.test : !outer.test;
    outer.test =
        folded(shared == inner.taken ? add_term(Term::Kind::kOr, {to_shared, inner.test})
                                     : add_term(Term::Kind::kAnd, {!to_shared, inner.test}));
    outer.guard = joint(outer.guard, inner.guard);
    unlink(outer_id, shared);
    --links_[shared].arrivals;
    outer.taken = inner.taken;
    outer.next = inner.next;
    for (const std::uint32_t next : {inner.taken, inner.next}) {
      unlink(id, next);
      link(outer_id, next);
    }
    return outer_id;
  }

  // The term of a node that only assigns a variable and goes on.
  Term* arm(const Node& node) {
    if (node.exit != Exit::kJump || node.last == kNone) return nullptr;
    Term& term = routine_.terms[node.last];
    return term.previous == kNone && term.result != kNone ? &term : nullptr;
  }

  // Makes `x = test ? a : b` of a test whose branches only assign x. Returns the test's node.
  std::uint32_t join_arms(std::uint32_t id) {
    const std::uint32_t outer_id = only_source(id);
    if (outer_id == kNone || nodes_[outer_id].exit != Exit::kBranch) return kNone;
    Node& outer = nodes_[outer_id];
    const Node& first = nodes_[outer.next];
    const Node& second = nodes_[outer.taken];
    Term* const a = arm(first);
    Term* const b = arm(second);
    if (a == nullptr || b == nullptr || a->result != b->result || first.next != second.next ||
        only_source(outer.next) != only_source(outer.taken) || !agree(first.guard, second.guard) ||
        !agree(outer.guard, joint(first.guard, second.guard)) ||
        weight(outer.test.index) + a->weight + b->weight > kMaxChoiceWeight) {
      return kNone;
    }
    a->anchored = b->anchored = true;
    const std::uint32_t result = a->result;
    const std::uint32_t made =
        add_term(Term::Kind::kChoice, {!outer.test, folded(first.last), folded(second.last)});
    Term& choice = routine_.terms[made];
    choice.result = result;
    choice.type = routine_.variables[result].type;
    choice.previous = std::exchange(outer.last, made);
    --routine_.variables[result].definitions;
    unlink(outer.next, first.next);
    unlink(outer.taken, first.next);
    link(outer_id, first.next);
    --links_[first.next].arrivals;
    outer.exit = Exit::kJump;
    outer.next = first.next;
    outer.guard = joint(outer.guard, choice.guard);
    return outer_id;
  }

  // `x = value` and a jump to `return x` become `return value`.
  void return_early(Node& node) {
    if (node.exit != Exit::kJump || node.last == kNone) return;
    if (!is_bare_return(routine_, nodes_[node.next])) return;
    Term copy = routine_.terms[nodes_[node.next].last];
    Term& value = routine_.terms[node.last];
    if (copy.operands.count == 0) return;
    Operand operand = routine_.operands_of(copy)[0];
    if (!operand.is_variable(value.result)) return;
    operand.kind = Operand::Kind::kTerm;
    operand.index = std::exchange(node.last, routine_.terms.size());
    value.anchored = true;
    copy.previous = value.previous;
    copy.operands.first = routine_.operands.size();
    routine_.operands.push_back(operand);
    routine_.terms.push_back(copy);
    node.exit = Exit::kStop;
  }

  // Lets a try begin at a test that cannot throw, whatever comes before it.
  void split_off_test(std::uint32_t id) {
    const Node node = nodes_[id];
    if (node.exit < Exit::kBranch || node.guard == kCannotThrow) return;
    const Term& test = routine_.terms[node.test.index];
    if (test.guard != kCannotThrow) return;
    Node& rest = nodes_[extend(id, test)];
    rest = {node.exit, kCannotThrow, rest.offset, kNone,
            node.next, node.taken,   node.cases,  node.test};
    nodes_[id].cases = {};
  }

  void renumber() {
    const auto order = reverse_post_order(nodes_.size(), links_[0].target, [&](auto id, auto add) {
      graph_.for_each_successor(nodes_[id], add);
    });
    for (std::uint32_t place = 0; place < order.size(); ++place)
      links_[order[place]].target = place;
    const auto rename = [&](std::uint32_t& id) {
      if (id != kNone) id = links_[id].target;
    };
    std::vector<Node> kept;
    kept.reserve(order.size());
    for (const std::uint32_t id : order) {
      Node& node = kept.emplace_back(nodes_[id]);
      rename(node.next);
      rename(node.taken);
    }
    std::ranges::for_each(graph_.cases, rename, &Case::node);
    for (auto& catches : graph_.guards) std::ranges::for_each(catches, rename, &Catch::node);
    nodes_ = std::move(kept);
  }

  Routine& routine_;
  const program::ControlFlow& flow_;
  Graph graph_;
  std::vector<Node>& nodes_;
  std::vector<Link> links_;
  bool plain_;
};

}  // namespace

bool is_bare_return(const Routine& routine, const Node& node) {
  if (node.exit != Exit::kStop || node.last == kNone) return false;
  const Term& term = routine.terms[node.last];
  if (term.previous != kNone) return false;
  return routine.op(term) == Op::kReturnVoid ||
         (routine.op(term) == Op::kReturn &&
          routine.operands_of(term)[0].kind != Operand::Kind::kTerm);
}

Graph fold(Routine& routine, bool plain) { return Folder(routine, plain).fold(); }

}  // namespace tripod::listing
