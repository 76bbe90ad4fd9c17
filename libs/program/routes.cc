#include "program/routes.h"

#include <algorithm>
#include <set>

#include "base/class_names.h"
#include "program/lists.h"

namespace tripod::program {
namespace {

// Each sort costs one search. Entries past this many are searched together with their kind.
constexpr std::size_t kMaxSorts = 48;
// A longer path keeps its last steps.
constexpr std::size_t kMaxPathSteps = 40;
// In a large app nearly everything leads everywhere by some long way, which tells nothing.
constexpr std::uint32_t kMaxFurtherRouteSteps = 12;
constexpr int kMaxActions = 32;

std::set<std::string> actions_of(const Root& root) {
  std::set<std::string> actions;
  if (root.component == nullptr) return actions;
  for (const pb::IntentFilter& filter : root.component->filters()) {
    actions.insert(filter.actions().begin(), filter.actions().end());
  }
  return actions;
}

int precedence(pb::Entry::Kind kind) {
  constexpr std::array kOrder = {pb::Entry::receiver, pb::Entry::service,  pb::Entry::application,
                                 pb::Entry::activity, pb::Entry::provider, pb::Entry::main,
                                 pb::Entry::test};
  return static_cast<int>(std::ranges::find(kOrder, kind) - kOrder.begin());
}

class RouteFinder {
 public:
  RouteFinder(const Triggers& triggers, std::span<const MethodId> wanted,
              const std::function<std::size_t(MethodId)>& most)
      : triggers_(triggers),
        graph_(triggers.graph()),
        program_(graph_.hierarchy().program()),
        wanted_(wanted),
        most_(most),
        visits_(program_.method_count()),
        routes_(wanted.size()) {}

  std::vector<std::vector<pb::Route>> find() && {
    keep_useful_edges();
    using Sort = std::tuple<int, std::set<std::string>, std::string, bool>;
    std::map<Sort, std::vector<const Root*>> sorts;
    std::vector<const Root*> internal;
    for (const Root& root : graph_.entries().roots()) {
      const pb::Component& component =
          root.component == nullptr ? pb::Component::default_instance() : *root.component;
      Sort sort(precedence(root.kind), actions_of(root), component.permission(),
                component.exported());
      if (sorts.size() >= kMaxSorts && !sorts.contains(sort))
        sort = {precedence(root.kind), {}, {}, true};
      (root.is_internal() ? internal : sorts[sort]).push_back(&root);
    }
    for (const auto& [sort, roots] : sorts) search(roots, false);
    // Where we saw who starts an internal component, that is the better route.
    search(internal, true);
    std::vector<Root> loose;
    for (const MethodId method : graph_.loose_callbacks()) {
      loose.push_back({pb::Entry::callback, program_.method(method).owner, method});
    }
    // What only a wide call on an unseen object reaches has no better entry than itself.
    for (int round = 0; round < 2; ++round) {
      std::vector<const Root*> roots;
      roots.reserve(loose.size());
      for (const Root& root : loose) roots.push_back(&root);
      search(roots, true);
      loose.clear();
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        if (!routes_[i].empty() || !graph_.is_reachable(wanted_[i])) continue;
        loose.push_back({pb::Entry::callback, program_.method(wanted_[i]).owner, wanted_[i]});
      }
    }
    return std::move(routes_);
  }

 private:
  using Arc = Triggers::Arc;
  struct Visit {
    std::uint32_t search = 0;
    const Arc* by = nullptr;  // Null at an entry.
    const Root* root = nullptr;
    MethodId entry;
    bool needs_user = false;
    std::uint32_t steps = 0;
  };

  // Searches need only the edges that lead on to a wanted method.
  void keep_useful_edges() {
    const std::span<const Arc> all = triggers_.arcs();
    const Lists<MethodId> callers(program_.method_count(), [&](auto add) {
      for (const Arc& arc : all) add(arc.to.value, arc.from);
    });
    useful_.resize(program_.method_count());
    for (std::vector<MethodId> pending(wanted_.begin(), wanted_.end()); !pending.empty();) {
      const MethodId method = pending.back();
      pending.pop_back();
      if (useful_[method.value]) continue;
      useful_[method.value] = true;
      pending.insert(pending.end(), callers[method.value].begin(), callers[method.value].end());
    }
    arcs_ = Lists<Arc>(program_.method_count(), [&](auto add) {
      for (const Arc& arc : all) {
        if (useful_[arc.to.value]) add(arc.from.value, arc);
      }
    });
  }

  void search(std::span<const Root* const> roots, bool only_if_unrouted) {
    ++search_;
    using Step = std::pair<MethodId, Visit>;
    std::array<std::vector<Step>, 2> queues;  // Without the user, then with.
    for (const Root* root : roots) {
      for (const MethodId method : graph_.entry_methods(*root)) {
        if (!useful_[method.value]) continue;
        const bool needs_user = triggers_.waits_for_user(method);
        queues[needs_user ? 1 : 0].push_back(
            {method, {search_, nullptr, root, method, needs_user}});
      }
    }
    for (auto& queue : queues) {
      // NOLINTNEXTLINE(modernize-loop-convert): the queue grows.
      for (std::size_t i = 0; i < queue.size(); ++i) {
        const auto [method, visit] = queue[i];
        if (visits_[method.value].search == search_) continue;
        visits_[method.value] = visit;
        for (const Arc& arc : arcs_[method.value]) {
          if (visits_[arc.to.value].search == search_) continue;
          const bool needs_user = visit.needs_user || arc.needs_user;
          queues[needs_user ? 1 : 0].push_back(
              {arc.to, {search_, &arc, visit.root, visit.entry, needs_user, visit.steps + 1}});
        }
      }
    }
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      const Visit& visit = visits_[wanted_[i].value];
      if (visit.search == search_ &&
          routes_[i].size() < (only_if_unrouted ? 1 : most_(wanted_[i]))) {
        if (routes_[i].empty() || visit.steps <= kMaxFurtherRouteSteps)
          routes_[i].push_back(describe(visit));
      }
    }
  }

  pb::Route describe(const Visit& last) const {
    pb::Route route;
    route.set_user_action(last.needs_user);
    pb::Entry& entry = *route.mutable_entry();
    const Root& root = *last.root;
    entry.set_kind(root.kind);
    entry.set_method(program_.method_name(last.entry));
    entry.set_component(root.component == nullptr ? java_name(program_.type_name(root.type))
                                                  : root.component->name());
    if (root.component != nullptr) {
      entry.set_exported(root.component->exported());
      entry.set_permission(root.component->permission());
    }
    for (const std::string& action : actions_of(root)) {
      if (entry.actions_size() < kMaxActions) entry.add_actions(action);
    }
    std::vector<const Arc*> path;
    for (const Arc* arc = last.by; arc != nullptr && path.size() < kMaxPathSteps;
         arc = visits_[arc->from.value].by) {
      path.push_back(arc);
    }
    std::ranges::reverse(path);
    for (const Arc* arc : path) {
      pb::CodePoint& point = *route.add_path();
      point.set_method(program_.method_name(arc->from));
      point.set_offset(arc->offset);
      point.set_api(program_.method_name(arc->to));
    }
    return route;
  }

  const Triggers& triggers_;
  const CallGraph& graph_;
  const Program& program_;
  std::span<const MethodId> wanted_;
  const std::function<std::size_t(MethodId)>& most_;
  std::vector<bool> useful_;
  Lists<Arc> arcs_;
  std::uint32_t search_ = 0;
  std::vector<Visit> visits_;
  std::vector<std::vector<pb::Route>> routes_;
};

}  // namespace

std::vector<std::vector<pb::Route>> find_routes(const Triggers& triggers,
                                                std::span<const MethodId> wanted,
                                                const std::function<std::size_t(MethodId)>& most) {
  return RouteFinder(triggers, wanted, most).find();
}

std::uint32_t count_entry_points(const CallGraph& graph) {
  std::vector<bool> is_entry(graph.hierarchy().program().method_count());
  for (const MethodId method : graph.loose_callbacks()) is_entry[method.value] = true;
  for (const Root& root : graph.entries().roots()) {
    for (const MethodId method : graph.entry_methods(root)) is_entry[method.value] = true;
  }
  return std::ranges::count(is_entry, true);
}

}  // namespace tripod::program
