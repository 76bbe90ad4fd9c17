// Each node hangs under the last place that all its sources share, and is lifted out of the loops
// that it leaves and of the try statements that must not cover it.
#include "listing/layout.h"

#include "listing/loops.h"

namespace tripod::listing {
namespace {

using Catches = std::span<const Catch>;
using Kind = Place::Kind;

constexpr std::size_t kMaxLoopDepth = 24;
constexpr std::size_t kMaxCatches = 48;  // Around any one place.
constexpr std::int64_t kStepsPerNode = 2048;
// A way out of a loop that leads to no more nodes than this can stay in the loop's body.
constexpr std::uint32_t kSmallExit = 3;

class Planner {
 public:
  Planner(const Routine& routine, const Graph& graph)
      : routine_(routine),
        graph_(graph),
        loops_(graph),
        tree_(graph.nodes.size() + 4),
        facts_(graph.nodes.size()),
        steps_(kStepsPerNode * static_cast<std::int64_t>(graph.nodes.size() + 16)) {}

  std::optional<Layout> plan() && {
    const auto too_long = [](const auto& catches) { return catches.size() > kMaxCatches; };
    if (loops_.depth() > kMaxLoopDepth || std::ranges::any_of(graph_.guards, too_long)) return {};
    if (!graph_.guards.empty()) study_handlers();
    if (loops_.depth() > 0) choose_loop_exits();
    out_.places.reserve(count() + 4);
    out_.entry.reserve(count());
    for (std::uint32_t node = 0; node < count() && steps_ >= 0; ++node) place(node);
    if (steps_ < 0) return {};
    return std::move(out_);
  }

 private:
  struct Facts {
    // Of the edges to the node from the places made so far.
    std::uint32_t shared_place = kNone;
    std::uint32_t arrivals = 0;
    std::uint32_t size = 1;  // Nodes that it dominates.
    // As a handler.
    std::vector<std::uint32_t> throwers;
    std::uint32_t visited_for = kNone;
    // Handlers whose try should begin here, although this node does not throw to them.
    Catches early;
    // As a loop's header.
    std::vector<Guard> guards;
    std::uint32_t main_exit = kNone;
    bool exits_meet = false;
  };

  std::uint32_t count() const { return graph_.nodes.size(); }
  Guard guard(std::uint32_t node) const { return graph_.nodes[node].guard; }

  // How many of `wanted` must be caught inside try statements that catch `around`, innermost first,
  // for the two to act as `wanted` does. Nothing if they cannot.
  std::optional<std::size_t> inner_count(Catches wanted, Catches around) {
    for (std::size_t inner = 0; inner <= wanted.size(); ++inner) {
      std::size_t matched = inner;
      const auto is_reached = [&](const Catch& handler) {
        steps_ -= static_cast<std::int64_t>(matched) + 1;
        return std::ranges::none_of(wanted.first(matched), [&](const Catch& earlier) {
          return !earlier.type || earlier.type == handler.type;
        });
      };
      const bool fits = std::ranges::all_of(around, [&](const Catch& handler) {
        if (!is_reached(handler)) return true;
        if (matched == wanted.size()) return false;
        return wanted[matched++] == handler;
      });
      if (fits && matched == wanted.size()) return inner;
      if (steps_ < 0) break;
    }
    return std::nullopt;
  }

  bool fits(Guard own, Catches around) {
    return own == kCannotThrow || around.empty() || inner_count(graph_.catches(own), around);
  }

  bool loop_fits(std::uint32_t header, Catches around) {
    const auto is_inside = [&](const Catch& one) { return loops_.contains(header, one.node); };
    return around.empty() || (std::ranges::none_of(around, is_inside) &&
                              std::ranges::all_of(facts_[header].guards,
                                                  [&](Guard own) { return fits(own, around); }));
  }

  void study_handlers() {
    for (std::uint32_t node = 0; node < count() && steps_ >= 0; ++node) {
      for (const Catch& handler : graph_.catches(guard(node))) {
        auto& throwers = facts_[handler.node].throwers;
        if (throwers.empty() || throwers.back() != node) throwers.push_back(node);
      }
      for (std::uint32_t loop = loops_.innermost(node); loop != kNone; loop = loops_.outer(loop)) {
        auto& guards = facts_[loop].guards;
        steps_ -= static_cast<std::int64_t>(guards.size());
        if (std::ranges::count(guards, guard(node)) == 0) guards.push_back(guard(node));
      }
    }
    for (std::uint32_t node = 0; node < count() && steps_ >= 0; ++node) {
      if (facts_[node].throwers.size() > 1) begin_try_early(node);
    }
  }

  // One try can cover all that throws to `handler` if it begins where their paths part.
  void begin_try_early(std::uint32_t handler) {
    std::vector<std::uint32_t> pending = facts_[handler].throwers;
    std::uint32_t start = pending[0];
    for (const std::uint32_t node : pending) start = loops_.dominators().common(start, node);
    if (start == pending[0]) return;
    const Catches all = graph_.catches(guard(pending[0]));
    const Catches catches(std::ranges::find(all, handler, &Catch::node), all.end());
    while (!pending.empty()) {
      const std::uint32_t node = pending.back();
      pending.pop_back();
      if (std::exchange(facts_[node].visited_for, handler) == handler) continue;
      const auto sources = loops_.earlier_sources(node);
      steps_ -= static_cast<std::int64_t>(sources.size());
      if (steps_ < 0 || !fits(guard(node), catches)) return;
      if (node != start) pending.insert(pending.end(), sources.begin(), sources.end());
    }
    if (catches.size() > facts_[start].early.size()) facts_[start].early = catches;
  }

  void choose_loop_exits() {
    const Ancestry& dominators = loops_.dominators();
    for (std::uint32_t node = count() - 1; node > 0; --node) {
      facts_[dominators.parent(node)].size += facts_[node].size;
    }
    for (std::uint32_t node = 0; node < count(); ++node) {
      if (loops_.is_header(node)) {
        // A way out that code before the loop shares is where the loop falls to.
        graph_.for_each_jump(graph_.nodes[node], [&](std::uint32_t to) {
          if (to != node && dominators.parent(to) != node) facts_[node].exits_meet = true;
        });
      }
      if (node == 0 || !facts_[node].throwers.empty()) continue;
      const bool meets =
          loops_.earlier_sources(node).size() > 1 && !is_bare_return(routine_, graph_.nodes[node]);
      for (std::uint32_t loop = loops_.innermost(dominators.parent(node));
           loop != kNone && !loops_.contains(loop, node); loop = loops_.outer(loop)) {
        // The way out of `while (test)`, or else the one that leads to the most code.
        const auto merit = [&](std::uint32_t exit) {
          const Node& header = graph_.nodes[loop];
          const bool tested = header.last == kNone && (header.next == exit || header.taken == exit);
          return tested ? kNone : facts_[exit].size;
        };
        std::uint32_t& best = facts_[loop].main_exit;
        if (best == kNone || merit(node) > merit(best)) best = node;
        facts_[loop].exits_meet = facts_[loop].exits_meet || meets;
      }
    }
  }

  Catches around(std::uint32_t scope) const {
    return scope == kNone || arounds_.empty() ? Catches() : Catches(arounds_[scope]);
  }

  bool leaves_loop(std::uint32_t header, const Place& place) const {
    if (loops_.contains(header, place.node)) return false;
    if (!loops_.contains(header, out_.places[place.parent].node)) return false;
    const Facts& loop = facts_[header];
    const Facts& exit = facts_[place.node];
    return exit.arrivals > 1 ||
           (loop.main_exit == place.node && (!loop.exits_meet || exit.size > kSmallExit));
  }

  bool leaves_try(const Place& place) {
    const std::uint32_t node = place.node;
    const Catches catches = around(place.scope);
    if (!(loops_.is_header(node) ? loop_fits(node, catches) : fits(guard(node), catches))) {
      return true;
    }
    // It may stay, and does if the try goes on, or if it is a branch that cannot throw.
    if (facts_[catches[0].node].throwers.back() >= node) return false;
    const Place& parent = out_.places[place.parent];
    const bool is_branch = !place.follows && parent.kind == Kind::kNode &&
                           graph_.nodes[parent.node].exit != Node::Exit::kJump;
    const bool is_last = !place.follows && graph_.nodes[node].exit == Node::Exit::kStop;
    return guard(node) != kCannotThrow || (!is_branch && !is_last);
  }

  void place(std::uint32_t node) {
    Place next{.follows = facts_[node].arrivals > 1, .node = node};
    next.parent = facts_[node].shared_place;
    if (next.parent != kNone) next.scope = out_.places[next.parent].scope;
    while (next.scope != kNone) {
      const Place& scope = out_.places[next.scope];
      if (!(scope.kind == Kind::kLoop ? leaves_loop(scope.node, next) : leaves_try(next)) &&
          fits(guard(node), around(next.scope))) {
        break;
      }
      next = {.follows = true, .node = node, .parent = next.scope, .scope = scope.scope};
    }
    out_.entry.push_back(out_.places.size());
    bool loop_is_due = loops_.is_header(node);
    if (!graph_.guards.empty()) {
      open_tries(facts_[node].early, next, loop_is_due);
      if (guard(node) != kCannotThrow) open_tries(graph_.catches(guard(node)), next, loop_is_due);
    }
    if (loop_is_due) open(Kind::kLoop, {}, next);
    graph_.for_each_jump(graph_.nodes[node], [&, from = add(next)](auto to) { arrive(from, to); });
  }

  // Opens the try statements that `wanted` lacks, from the outside in.
  void open_tries(Catches wanted, Place& next, bool& loop_is_due) {
    Catches missing = wanted.first(inner_count(wanted, around(next.scope)).value_or(0));
    while (!missing.empty()) {
      // Handlers that the same code throws to belong to one statement.
      const auto throwers = [&](const Catch& one) { return facts_[one.node].throwers.size(); };
      std::size_t first = missing.size() - 1;
      while (first > 0 && throwers(missing[first - 1]) == throwers(missing.back())) --first;
      const Catches group = missing.subspan(first);
      const std::vector<Catch> inside = nest(group, next.scope);
      if (!fits(guard(next.node), inside)) return;
      if (loop_is_due && !loop_fits(next.node, inside)) {
        open(Kind::kLoop, {}, next);
        loop_is_due = false;
      }
      open(Kind::kTry, group, next);
      missing = missing.first(first);
    }
  }

  std::vector<Catch> nest(Catches catches, std::uint32_t scope) {
    std::vector<Catch> all(catches.begin(), catches.end());
    all.insert(all.end(), around(scope).begin(), around(scope).end());
    if (all.size() > kMaxCatches) steps_ = -1;
    return all;
  }

  // Adds a loop or a try at `next`, which becomes its body.
  void open(Kind kind, Catches catches, Place& next) {
    next.kind = kind;
    next.catches = catches;
    const std::uint32_t id = add(next);
    if (!graph_.guards.empty()) {
      arounds_.resize(id + 1);
      arounds_[id] = nest(catches, next.scope);
    }
    for_each_clause(catches, [&](Catches clause) { arrive(id, clause[0].node); });
    next = {.node = next.node, .parent = id, .scope = id};
  }

  std::uint32_t add(const Place& place) {
    tree_.add(place.parent);
    out_.places.push_back(place);
    return out_.places.size() - 1;
  }

  void arrive(std::uint32_t from, std::uint32_t node) {
    Facts& facts = facts_[node];
    facts.shared_place = facts.arrivals++ == 0 ? from : tree_.common(facts.shared_place, from);
  }

  const Routine& routine_;
  const Graph& graph_;
  Loops loops_;
  Ancestry tree_;  // Of the places.
  std::vector<Facts> facts_;
  std::vector<std::vector<Catch>> arounds_;  // Of what a scope holds, innermost first.
  std::int64_t steps_;
  Layout out_;
};

}  // namespace

std::optional<Layout> lay_out(const Routine& routine, const Graph& graph) {
  return Planner(routine, graph).plan();
}

}  // namespace tripod::listing
