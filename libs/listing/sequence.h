// Putting an Outline together.
#pragma once

#include "listing/outline.h"

namespace tripod::listing {

// A list of statements, and what deciding where to put it needs to know.
struct Sequence {
  std::uint32_t first = kNone;
  std::uint32_t last = kNone;
  std::uint32_t size = 0;  // With all that is nested in it.
  std::uint32_t depth = 0;
  bool falls = true;  // Control can run off its end.

  bool empty() const { return first == kNone; }
};

class OutlineBuilder {
 public:
  OutlineBuilder(const Routine& routine, const Graph& graph) : routine_(routine), graph_(graph) {
    out_.statements.reserve(routine.terms.size() / 2 + 4);
  }

  Statement& operator[](std::uint32_t id) { return out_.statements[id]; }

  Sequence one(const Statement& statement, bool falls = true) {
    const auto id = static_cast<std::uint32_t>(out_.statements.size());
    out_.statements.push_back(statement);
    return {.first = id, .last = id, .size = 1, .falls = falls};
  }

  Sequence nest(Statement statement, const Sequence& body, const Sequence& other = {}) {
    statement.body = body.first;
    statement.other = other.first;
    Sequence made = one(statement, body.falls);
    made.size += body.size + other.size;
    made.depth = std::max(body.depth, other.depth) + 1;
    return made;
  }

  Sequence join(const Sequence& a, const Sequence& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    out_.statements[a.last].next = b.first;
    return {a.first, b.last, a.size + b.size, std::max(a.depth, b.depth), b.falls};
  }

  // All of `node` but its test.
  Sequence statements(const Node& node) {
    Sequence all;
    for (std::uint32_t term = node.last; term != kNone; term = routine_.terms[term].previous) {
      all = join(one({.value = folded(term)}), all);
    }
    all.falls = node.exit != Node::Exit::kStop;
    return all;
  }

  // `code(target)` gives what each clause does.
  template <class Code>
  Sequence guard(const Sequence& body, std::span<const Catch> catches, std::uint32_t offset,
                 Code code) {
    Sequence clauses;
    bool falls = body.falls;
    for_each_clause(catches, [&](std::span<const Catch> clause) {
      const Sequence handler = code(clause[0].node);
      falls = falls || handler.falls;
      const std::uint32_t start = graph_.nodes[clause[0].node].offset;
      clauses = join(
          clauses,
          nest({.kind = Statement::Kind::kCatch, .offset = start, .catches = clause}, handler));
    });
    --clauses.depth;
    Sequence made = nest({.kind = Statement::Kind::kTry, .offset = offset}, body, clauses);
    made.falls = falls;
    return made;
  }

  // The cases of a switch but its default. `code(target)` gives what each does.
  template <class Code>
  Sequence cases(const Node& node, Code code) {
    Sequence all;
    for (dex::Run rest = node.cases; rest.count > 0;) {
      const auto keys = rest.of(graph_.cases);
      dex::Run same{rest.first, 1};
      while (same.count < rest.count && keys[same.count].node == keys[0].node) ++same.count;
      const std::uint32_t start = graph_.nodes[keys[0].node].offset;
      all = join(all, nest({.kind = Statement::Kind::kCase, .offset = start, .cases = same},
                           code(keys[0].node)));
      rest = {rest.first + same.count, rest.count - same.count};
    }
    return all;
  }

  std::uint32_t new_label(bool marks_target) {
    out_.marks_target.push_back(marks_target);
    return out_.marks_target.size() - 1;
  }
  void mark_target(std::uint32_t label) { out_.marks_target[label] = true; }

  Outline finish(const Sequence& all) && {
    out_.first = all.first;
    return std::move(out_);
  }

 private:
  const Routine& routine_;
  const Graph& graph_;
  Outline out_;
};

}  // namespace tripod::listing
