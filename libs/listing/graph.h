// A method's statements, with expressions folded, in nodes that each have one list of handlers.
#pragma once

#include "listing/routine.h"

namespace tripod::listing {

struct Catch {
  program::TypeId type;  // None catches everything.
  std::uint32_t node;
  std::uint32_t variable;  // That receives the exception, or kNone.
  friend bool operator==(const Catch&, const Catch&) = default;
};

struct Case {
  std::int32_t key;
  std::uint32_t node;
};

struct Node {
  enum class Exit : std::uint8_t {
    kStop,    // The last statement returns or throws.
    kJump,    // To `next`.
    kBranch,  // To `taken` if `test` holds, else to `next`.
    kSwitch,  // On the switch instruction in `test`: to one of `cases`, else to `next`.
  };
  Exit exit = Exit::kStop;
  Guard guard = kCannotThrow;
  std::uint32_t offset = 0;
  std::uint32_t last = kNone;  // The last statement's term; see Term::previous.
  std::uint32_t next = kNone;
  std::uint32_t taken = kNone;
  dex::Run cases;  // Those of one target are together, and none goes to `next`.
  Operand test;
};

struct Graph {
  std::vector<Node> nodes;  // In reverse post-order, so the first is the entry.
  std::vector<Case> cases;
  std::vector<std::vector<Catch>> guards;  // Empty if there is no try.

  std::span<const Catch> catches(Guard guard) const {
    return is_try(guard) ? std::span(guards[guard]) : std::span<const Catch>();
  }

  // Calls `visit` with the target of each edge but exceptions; once for all the cases that share
  // it.
  template <class Visit>
  void for_each_jump(const Node& node, Visit visit) const {
    if (node.exit == Node::Exit::kBranch) {
      visit(node.next);
      visit(node.taken);
      return;
    }
    std::uint32_t before = kNone;
    for (const Case& one : node.cases.of(cases)) {
      if (std::exchange(before, one.node) != one.node) visit(one.node);
    }
    if (node.exit != Node::Exit::kStop) visit(node.next);
  }

  template <class Visit>
  void for_each_successor(const Node& node, Visit visit) const {
    for_each_jump(node, visit);
    for (const Catch& handler : catches(node.guard)) visit(handler.node);
  }
};

// Calls `visit` with each run of `catches` that can be written as one clause: catch (A | B e).
template <class Visit>
void for_each_clause(std::span<const Catch> catches, Visit visit) {
  constexpr std::size_t kMaxTypes = 16;
  while (!catches.empty()) {
    std::size_t size = 1;
    while (size < std::min(catches.size(), kMaxTypes) && catches[size].node == catches[0].node &&
           catches[size].variable == catches[0].variable) {
      ++size;
    }
    visit(catches.first(size));
    catches = catches.subspan(size);
  }
}

// Whether `node` only returns a variable or a constant, so that it can be repeated for a jump.
bool is_bare_return(const Routine& routine, const Node& node);

// Folds `routine`'s terms into one another. With `plain`, each stays a statement of its own.
Graph fold(Routine& routine, bool plain);

// Makes `term` the last statement of `node`, but for Term::previous and Node::last, by taking in
// the statements at the end of `node` whose values only it reads.
void fold_operands(Routine& routine, Term& term, Node& node);

// No expression grows past this, which bounds the length of a line and the depth of recursion.
inline constexpr std::uint32_t kMaxWeight = 200;

}  // namespace tripod::listing
