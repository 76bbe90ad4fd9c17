// Turns a Layout into statements, from the leaves up. An edge costs nothing if it leads into a
// place or to where control falls anyway; else it is a break or a continue, and only as a last
// resort a goto.
#include "listing/layout.h"
#include "listing/sequence.h"

namespace tripod::listing {
namespace {

using Kind = Statement::Kind;
using Exit = Node::Exit;

// Past these depths, a branch with no else is turned into an early jump, to keep nesting shallow.
constexpr std::uint32_t kDepthWorthAJump = 3;
constexpr std::uint32_t kDepthWorthALabel = 10;
constexpr std::uint32_t kMaxBlockDepth = 24;

class Nester {
 public:
  Nester(const Routine& routine, const Graph& graph, const Layout& layout)
      : routine_(routine),
        graph_(graph),
        places_(layout.places),
        entry_(layout.entry),
        builder_(routine, graph),
        states_(places_.size()) {}

  std::optional<Outline> build() && {
    if (!find_continuations()) return {};
    for (std::uint32_t id = places_.size(); id-- > 0;) states_[id].code = build_place(id);
    if (states_[0].code.depth > kMaxDepth) return {};
    return std::move(builder_).finish(states_[0].code);
  }

 private:
  struct State {
    std::uint32_t first_follower = kNone;
    std::uint32_t next_follower = kNone;
    std::uint32_t fall = kNone;       // The node that its own code runs into.
    std::uint32_t breakable = kNone;  // The innermost loop or switch around it.
    std::uint32_t breakables = 0;
    std::uint32_t own_label = kNone;    // As a loop or a switch.
    std::uint32_t block_label = kNone;  // Of the block that ends where it begins.
    std::uint32_t goto_label = kNone;
    bool broken = false;
    Sequence code;
  };

  const Node& node_of(std::uint32_t id) const { return graph_.nodes[places_[id].node]; }
  bool is_loop(std::uint32_t id) const { return places_[id].kind == Place::Kind::kLoop; }
  bool is_switch(std::uint32_t id) const {
    return places_[id].kind == Place::Kind::kNode && node_of(id).exit == Exit::kSwitch;
  }

  bool find_continuations() {
    for (std::uint32_t id = places_.size(); id-- > 1;) {
      if (!places_[id].follows) continue;
      states_[id].next_follower = std::exchange(states_[places_[id].parent].first_follower, id);
    }
    // What comes after a place together with its followers.
    std::vector<std::uint32_t> after(places_.size(), kNone);
    for (std::uint32_t id = 0; id < places_.size(); ++id) {
      State& state = states_[id];
      if (const std::uint32_t parent = places_[id].parent; parent != kNone) {
        const bool enclosed = !places_[id].follows && (is_loop(parent) || is_switch(parent));
        state.breakable = enclosed ? parent : states_[parent].breakable;
        state.breakables = states_[parent].breakables + (enclosed ? 1 : 0);
        if (state.breakables > kMaxDepth) return false;
        if (places_[id].follows) {
          after[id] =
              state.next_follower == kNone ? after[parent] : places_[state.next_follower].node;
        } else {
          after[id] = is_loop(parent) ? places_[parent].node : states_[parent].fall;
        }
      }
      state.fall = state.first_follower == kNone ? after[id] : places_[state.first_follower].node;
    }
    return true;
  }

  std::uint32_t use(std::uint32_t& label) {
    if (label == kNone) label = builder_.new_label(false);
    return label;
  }

  Sequence jump(std::uint32_t from, std::uint32_t target) {
    const auto make = [&](Kind kind, std::uint32_t label) {
      return builder_.one({.kind = kind, .label = label}, false);
    };
    const bool returns = is_bare_return(routine_, graph_.nodes[target]);
    bool in_loop = false;
    bool in_any = false;
    for (std::uint32_t id = is_switch(from) ? from : states_[from].breakable; id != kNone;
         id = states_[id].breakable) {
      State& state = states_[id];
      if (is_loop(id) && places_[id].node == target) {
        return make(Kind::kContinue, in_loop ? use(state.own_label) : kNone);
      }
      if (state.fall == target && !(returns && in_any)) {
        state.broken = true;
        return make(Kind::kBreak, in_any ? use(state.own_label) : kNone);
      }
      in_loop = in_loop || is_loop(id);
      in_any = true;
    }
    if (returns) return builder_.statements(graph_.nodes[target]);
    State& state = states_[entry_[target]];
    return entry_[target] > from ? make(Kind::kBreak, use(state.block_label))
                                 : make(Kind::kGoto, use(state.goto_label));
  }

  // What stands for the edge from a place to `target`.
  Sequence edge(std::uint32_t from, std::uint32_t target) {
    const Place& place = places_[entry_[target]];
    if (place.parent == from && !place.follows) return states_[entry_[target]].code;
    return target == states_[from].fall ? Sequence() : jump(from, target);
  }

  Sequence make_if(const Operand& test, const Sequence& body, const Sequence& other = {}) {
    Sequence made = builder_.nest({.kind = Kind::kIf, .value = test}, body, other);
    if (is_lone_if(other)) made.depth = std::max(body.depth + 1, other.depth);
    made.falls = body.falls || other.falls;
    return made;
  }

  bool is_lone_if(const Sequence& code) {
    return !code.empty() && code.first == code.last && builder_[code.first].kind == Kind::kIf;
  }

  bool is_jump(const Sequence& code) {
    return code.size == 1 && builder_[code.first].kind >= Kind::kBreak;
  }

  Sequence branch(std::uint32_t id) {
    const Node& node = node_of(id);
    Operand test = !node.test;
    Sequence yes = edge(id, node.next);
    Sequence no = edge(id, node.taken);
    // A branch that jumps away goes first, and the other needs no else.
    const auto cost = [&](const Sequence& code) { return is_jump(code) ? 0 : code.size; };
    bool swaps = is_lone_if(yes) && yes.depth > no.depth + 1;
    if (yes.empty() || no.empty()) {
      swaps = !no.empty();
    } else if (!yes.falls || !no.falls) {
      swaps = !no.falls && (yes.falls || cost(no) < cost(yes));
    }
    if (swaps) {
      std::swap(yes, no);
      test = !test;
    }
    if (!no.empty() && !yes.falls) return builder_.join(make_if(test, yes), no);
    if (no.empty() && !yes.empty() && yes.depth >= depth_worth_leaving(id)) {
      return builder_.join(make_if(!test, jump(id, states_[id].fall)), yes);
    }
    return make_if(test, yes, no);
  }

  std::uint32_t depth_worth_leaving(std::uint32_t id) const {
    const std::uint32_t fall = states_[id].fall;
    const std::uint32_t around = states_[id].breakable;
    const bool needs_no_label =
        is_bare_return(routine_, graph_.nodes[fall]) ||
        (around != kNone && (states_[around].fall == fall || places_[around].node == fall));
    return needs_no_label ? kDepthWorthAJump : kDepthWorthALabel;
  }

  Sequence make_switch(std::uint32_t id) {
    const Node& node = node_of(id);
    const auto case_code = [&](std::uint32_t target) {
      const Sequence code = edge(id, target);
      return code.falls ? builder_.join(code, jump(id, states_[id].fall)) : code;
    };
    Sequence cases = builder_.cases(node, case_code);
    const Sequence otherwise = edge(id, node.next);
    if (!otherwise.empty()) {
      const Statement label{.kind = Kind::kCase, .offset = graph_.nodes[node.next].offset};
      cases = builder_.join(cases, builder_.nest(label, otherwise));
    }
    Sequence made = builder_.nest(
        {.kind = Kind::kSwitch, .label = states_[id].own_label, .value = node.test}, cases);
    made.falls = otherwise.falls || states_[id].broken;
    return made;
  }

  Sequence make_loop(std::uint32_t id) {
    Sequence body = states_[id + 1].code;
    Statement loop{
        .kind = Kind::kWhile, .label = states_[id].own_label, .offset = node_of(id).offset};
    if (!body.empty()) {
      const Statement& first = builder_[body.first];
      if (first.kind == Kind::kIf && first.other == kNone && first.body != kNone &&
          builder_[first.body].kind == Kind::kBreak && builder_[first.body].label == kNone) {
        loop.value = !first.value;
        body.first = first.next;
      }
    }
    Sequence made = builder_.nest(loop, body);
    made.falls = states_[id].broken;
    return made;
  }

  Sequence build_place(std::uint32_t id) {
    const Place& place = places_[id];
    const Node& node = node_of(id);
    Sequence head;
    Sequence rest;
    if (place.kind == Place::Kind::kLoop) {
      rest = make_loop(id);
    } else if (place.kind == Place::Kind::kTry) {
      rest = builder_.guard(states_[id + 1].code, place.catches, node.offset,
                            [&](std::uint32_t target) { return edge(id, target); });
    } else {
      head = builder_.statements(node);
      if (node.exit == Exit::kJump) rest = edge(id, node.next);
      if (node.exit == Exit::kBranch) rest = branch(id);
      if (node.exit == Exit::kSwitch) rest = make_switch(id);
    }
    for (auto next = states_[id].first_follower; next != kNone;
         next = states_[next].next_follower) {
      rest = add_follower(rest, next);
    }
    if (states_[id].goto_label != kNone) {
      head = builder_.join(label_line(states_[id].goto_label, id), head);
    }
    return builder_.join(head, rest);
  }

  Sequence label_line(std::uint32_t label, std::uint32_t id) {
    builder_.mark_target(label);
    return builder_.one({.kind = Kind::kLabel, .label = label, .offset = node_of(id).offset});
  }

  Sequence add_follower(Sequence before, std::uint32_t id) {
    const std::uint32_t label = states_[id].block_label;
    if (label != kNone && before.depth >= kMaxBlockDepth) {
      before = builder_.join(before, label_line(label, id));
    } else if (label != kNone) {
      const std::uint32_t start = node_of(places_[id].parent).offset;
      before = builder_.nest({.kind = Kind::kBlock, .label = label, .offset = start}, before);
      before.falls = true;
    } else if (!before.falls && is_bare_return(routine_, node_of(id))) {
      return before;  // Every jump to it has a copy.
    }
    return builder_.join(before, states_[id].code);
  }

  const Routine& routine_;
  const Graph& graph_;
  const std::vector<Place>& places_;
  const std::vector<std::uint32_t>& entry_;
  OutlineBuilder builder_;
  std::vector<State> states_;
};

}  // namespace

std::optional<Outline> nested_outline(const Routine& routine, const Graph& graph) {
  const auto layout = lay_out(routine, graph);
  if (!layout) return std::nullopt;
  return Nester(routine, graph, *layout).build();
}

}  // namespace tripod::listing
