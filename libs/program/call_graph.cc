#include "program/call_graph.h"

#include <algorithm>
#include <set>

#include "program/calls.h"
#include "program/platform.h"

namespace tripod::program {
namespace {

using dex::Op;

// Every pair of a virtual call and a subclass is a step, which a hostile file makes quadratic.
constexpr std::int64_t kStepsPerMethod = 64;
constexpr std::int64_t kSpareSteps = 1 << 20;
constexpr std::size_t kLongestClassName = 300;

bool dispatches(Op op) { return op == Op::kInvokeVirtual || op == Op::kInvokeInterface; }

}  // namespace

class CallGraphBuilder {
 public:
  explicit CallGraphBuilder(CallGraph& graph)
      : graph_(graph),
        hierarchy_(graph.hierarchy_),
        program_(graph.program_),
        object_(hierarchy_.find("Ljava/lang/Object;")),
        steps_((kStepsPerMethod * program_.method_count()) + kSpareSteps),
        called_(program_.method_count()),
        calls_on_(hierarchy_.type_count()),
        initialised_(hierarchy_.type_count()),
        string_seen_(program_.string_count()) {}

  void build(Notes& notes) {
    prepare();
    for (const Root& root : graph_.entries_.roots()) {
      initialise(root.type);
      root.method ? reach(root.method) : construct(root.type);
    }
    drain();
    level_ = CallGraph::Reach::kLoose;
    add_loose_callbacks();
    drain();
    if (steps_ < 0) notes.major_gap("limit", "the call graph", "too many virtual calls to resolve");
    freeze();
  }

 private:
  struct Target {
    MethodId called;  // None for a callback.
    TypeId receiver;
    MethodId runs;
  };

  void prepare() {
    const StringId clinit = program_.find_string("<clinit>");
    for (const MethodId id : hierarchy_.methods_named(clinit)) {
      if (program_.definition(id) != nullptr)
        graph_.initialisers_[program_.method(id).owner.value] = id;
    }
    for (const char* base : {"Landroid/app/Activity;", "Landroid/app/Service;",
                             "Landroid/app/Application;", "Landroid/content/ContentProvider;"}) {
      const TypeId type = hierarchy_.find(base);
      if (!type) continue;
      for (const TypeId heir : hierarchy_.subtypes(type)) graph_.is_component_[heir.value] = true;
    }
    for (const Root& root : graph_.entries_.roots()) {
      if (root.component == nullptr) continue;
      graph_.is_declared_[root.type.value] = true;
      for (const pb::IntentFilter& filter : root.component->filters()) {
        for (const std::string& action : filter.actions()) {
          const StringId id =
              action.starts_with("android.") ? StringId() : program_.find_string(action);
          if (id) graph_.string_classes_[id.value] = root.type;
        }
      }
    }
  }

  void reach(MethodId method) {
    if (!method || graph_.is_reachable(method)) return;
    graph_.reach_[method.value] = level_;
    graph_.reached_.push_back(method);
  }

  void initialise(TypeId type) {
    if (initialised_[type.value]) return;
    for (const TypeId ancestor : hierarchy_.supertypes(type)) {
      initialised_[ancestor.value] = true;
      reach(graph_.initialisers_[ancestor.value]);
    }
  }

  void add_target(MethodId called, TypeId receiver) {
    if (--steps_ < 0) return;
    const MethodId runs = hierarchy_.dispatch(receiver, called);
    if (runs) targets_.push_back({called, receiver, runs});
    reach(runs);
  }

  void instantiate(TypeId type) {
    if (graph_.instantiated_[type.value] || program_.find_class(type) == nullptr || steps_ < 0)
      return;
    graph_.instantiated_[type.value] = true;
    initialise(type);
    for (const MethodId callback : graph_.entries_.callbacks(type)) {
      targets_.push_back({{}, type, callback});
      reach(callback);
    }
    for (const TypeId ancestor : hierarchy_.supertypes(type)) {
      if (const Class* defined = program_.find_class(ancestor))
        steps_ -= std::ssize(defined->methods) / 8;
      for (const MethodId called : calls_on_[ancestor.value]) add_target(called, type);
    }
  }

  // As the platform or reflection does, with any constructor.
  void construct(TypeId type) {
    if (!constructed_.insert(type).second) return;
    instantiate(type);
    for (const MethodId constructor : graph_.constructors(type)) reach(constructor);
  }

  void call_virtual(MethodId called) {
    if (called_[called.value] || steps_ < 0) return;
    called_[called.value] = true;
    const TypeId owner = program_.method(called).owner;
    if (owner == object_) return;
    calls_on_[owner.value].push_back(called);
    steps_ -= std::ssize(hierarchy_.subtypes(owner)) / 8;
    for (const TypeId heir : hierarchy_.subtypes(owner)) {
      if (graph_.instantiated_[heir.value]) add_target(called, heir);
    }
    // The receiver may come from somewhere that we cannot see, such as a deserialiser.
    reach(hierarchy_.resolve(called));
  }

  void see_string(StringId id) {
    if (string_seen_[id.value]) return;
    string_seen_[id.value] = true;
    const std::string_view text = program_.text(id);
    if (text.size() > kLongestClassName || text.find('.') == std::string_view::npos) return;
    const TypeId type = hierarchy_.find_java(text);
    if (program_.find_class(type) != nullptr) graph_.string_classes_[id.value] = type;
  }

  void scan(MethodId method) {
    for (const Use use : program_.uses(method)) {
      const Op op = use.op();
      if (dispatches(op)) {
        call_virtual({use.target});
      } else if (dex::is_invoke(op) && use.target != MethodId::kNone) {
        reach(resolve_call(hierarchy_, method, op, {use.target}));
        if (op == Op::kInvokeStatic) initialise(program_.method({use.target}).owner);
      } else if (op == Op::kNewInstance) {
        instantiate({use.target});
      } else if (op == Op::kStaticGet || op == Op::kStaticPut) {
        initialise(program_.field({use.target}).owner);
      } else if (op == Op::kConstString || op == Op::kConstClass) {
        if (op == Op::kConstString) see_string({use.target});
        const TypeId named = graph_.named_class(use);
        if (named && !graph_.is_component_[named.value]) construct(named);
      }
    }
    for (const Link& link : graph_.links_from(method)) {
      if (link.creates) construct(link.creates);
      if (link.to) initialise(program_.method(link.to).owner);
      reach(link.to);
    }
  }

  void drain() {
    while (scanned_ < graph_.reached_.size()) scan(graph_.reached_[scanned_++]);
  }

  void add_loose_callbacks() {
    // Without a manifest, nothing tells which components are in use.
    const bool has_components = std::ranges::count(graph_.is_declared_, true) > 0;
    for (const Class& defined : program_.classes()) {
      const TypeId type = defined.type;
      if (graph_.instantiated_[type.value] || (defined.access & dex::kAbstract) != 0 ||
          (has_components && graph_.is_component_[type.value])) {
        continue;
      }
      for (const dex::DefinedMethod& method : defined.methods) {
        const MethodId id{method.index};
        const StringId name = program_.method(id).name;
        if ((method.access & (dex::kStatic | dex::kPrivate | dex::kConstructor)) == 0 &&
            !graph_.is_reachable(id) && hierarchy_.platform_declares(type, name) &&
            !(object_ && hierarchy_.platform_declares(object_, name))) {
          graph_.loose_callbacks_.push_back(id);
          reach(id);
        }
      }
    }
  }

  // The distinct `runs` of the targets, under the key that `key_of` gives, or under none.
  template <class KeyOf>
  Lists<MethodId> group(std::size_t keys, KeyOf key_of) const {
    const Lists<MethodId> repeated(keys, [&](auto add) {
      for (const Target& target : targets_) {
        if (const std::uint32_t key = key_of(target); key != MethodId::kNone) add(key, target.runs);
      }
    });
    return Lists<MethodId>(keys, [&](auto add) {
      std::vector<std::uint32_t> last_key(program_.method_count(), MethodId::kNone);
      for (std::uint32_t key = 0; key < keys; ++key) {
        for (const MethodId runs : repeated[key]) {
          if (std::exchange(last_key[runs.value], key) != key) add(key, runs);
        }
      }
    });
  }

  void freeze() {
    graph_.targets_ =
        group(program_.method_count(), [](const Target& target) { return target.called.value; });
    graph_.handed_over_ = group(hierarchy_.type_count(), [&](const Target& target) {
      if (target.called && graph_.targets(target.called).size() <= CallGraph::kWideCall)
        return TypeId::kNone;
      graph_.is_handed_over_[target.runs.value] = true;
      return target.receiver.value;
    });
    for (const MethodId loose : graph_.loose_callbacks_) graph_.is_handed_over_[loose.value] = true;
  }

  CallGraph& graph_;
  const Hierarchy& hierarchy_;
  const Program& program_;
  const TypeId object_;
  std::int64_t steps_;
  CallGraph::Reach level_ = CallGraph::Reach::kRooted;
  std::size_t scanned_ = 0;
  std::vector<bool> called_;
  std::vector<std::vector<MethodId>> calls_on_;  // By the type that the call names.
  std::vector<bool> initialised_;
  std::vector<bool> string_seen_;
  std::set<TypeId> constructed_;
  std::vector<Target> targets_;
};

CallGraph::CallGraph(const Hierarchy& hierarchy, const EntryPoints& entries,
                     std::vector<Link> links, Notes& notes)
    : hierarchy_(hierarchy),
      program_(hierarchy.program()),
      entries_(entries),
      links_(std::move(links)),
      reach_(program_.method_count()),
      instantiated_(hierarchy.type_count()),
      is_component_(hierarchy.type_count()),
      is_declared_(hierarchy.type_count()),
      initialisers_(hierarchy.type_count()),
      string_classes_(program_.string_count()),
      is_handed_over_(program_.method_count()) {
  std::ranges::stable_sort(links_, {}, &Link::from);
  CallGraphBuilder(*this).build(notes);
}

TypeId CallGraph::named_class(Use use) const {
  const TypeId type =
      use.op() == Op::kConstClass ? TypeId{use.target} : string_classes_[use.target];
  return program_.find_class(type) == nullptr ? TypeId() : type;
}

std::span<const Link> CallGraph::links_from(MethodId method) const {
  return std::ranges::equal_range(links_, method, {}, &Link::from);
}

std::vector<MethodId> CallGraph::constructors(TypeId type) const {
  std::vector<MethodId> found;
  const Class* defined = program_.find_class(type);
  if (defined == nullptr) return found;
  for (const dex::DefinedMethod& method : defined->methods) {
    if (program_.text(program_.method({method.index}).name) != "<init>") continue;
    found.push_back({method.index});
  }
  return found;
}

std::vector<MethodId> CallGraph::entry_methods(const Root& root) const {
  std::vector<MethodId> methods = root.method ? std::vector{root.method} : constructors(root.type);
  if (!root.method)
    methods.insert(methods.end(), handed_over(root.type).begin(), handed_over(root.type).end());
  for (const TypeId ancestor : hierarchy_.supertypes(root.type)) {
    if (initialisers_[ancestor.value]) methods.push_back(initialisers_[ancestor.value]);
  }
  return methods;
}

bool CallGraph::builds_intent(MethodId method) const {
  bool toggles = false;
  for (const Use use : program_.uses(method)) {
    if (use.table() != dex::Table::kMethod) continue;
    const Method& called = program_.method({use.target});
    const std::string_view name = program_.text(called.name);
    if (name == "<init>" && program_.descriptor(called.owner) == "Landroid/content/Intent;")
      return true;
    toggles |= name.find("etComponentEnabledSetting") != std::string_view::npos;
  }
  // Otherwise the class is presumably passed on to a helper that starts it.
  return !toggles;
}

bool CallGraph::awaits_user(MethodId method, const CallEdge& edge) const {
  const auto calls = [&](const auto& names) {
    return std::ranges::any_of(program_.uses(method), [&](Use use) {
      if (use.table() != dex::Table::kMethod) return false;
      const Method& called = program_.method({use.target});
      return program_.descriptor(called.owner) != "Landroid/content/IntentFilter;" &&
             std::ranges::count(names, program_.text(called.name)) > 0;
    });
  };
  if (edge.kind == CallEdge::Kind::kStart && calls(framework().tap_registrars()) &&
      !calls(framework().starters())) {
    return true;
  }
  if (!entries_.needs_user(edge.to) ||
      (edge.kind == CallEdge::Kind::kCall && !is_handed_over(edge.to))) {
    return false;
  }
  // Code that calls a listener itself does not wait for the user.
  return !calls(std::array{program_.text(program_.method(edge.to).name)}) &&
         !calls(framework().click_makers());
}

void CallGraph::each_edge(MethodId method,
                          const std::function<void(const CallEdge&)>& visit) const {
  using enum CallEdge::Kind;
  std::uint32_t offset = 0;
  const auto add = [&](MethodId to, CallEdge::Kind kind) {
    if (to) visit({to, offset, kind});
  };
  const auto add_all = [&](std::span<const MethodId> methods, CallEdge::Kind kind) {
    for (const MethodId to : methods) add(to, kind);
  };
  const auto initialise = [&](TypeId type) {
    for (const TypeId ancestor : hierarchy_.supertypes(type))
      add(initialisers_[ancestor.value], kInitialise);
  };
  std::optional<bool> starts_components;
  const auto construct = [&](TypeId type) {
    const bool declared = is_declared_[type.value];
    if (declared && !starts_components) starts_components = builds_intent(method);
    if (declared ? !*starts_components : is_component_[type.value]) return;
    add_all(entry_methods({.type = type}), declared ? kStart : kCallback);
  };
  for (const Use use : program_.uses(method)) {
    offset = use.offset;
    const Op op = use.op();
    if (dex::is_invoke(op) && use.target != MethodId::kNone) {
      const MethodId called{use.target};
      const TypeId owner = program_.method(called).owner;
      const auto runs = dispatches(op) ? targets(called) : std::span<const MethodId>();
      if (op == Op::kInvokeStatic) initialise(owner);
      if (runs.size() <= kWideCall) {
        for (const MethodId to : runs) {
          if (!hierarchy_.is_platform(owner) || !is_handed_over(to)) add(to, kCall);
        }
      }
      add(resolve_call(hierarchy_, method, op, called),
          op == Op::kInvokeCustom ? kCallback : kCall);
    } else if (op == Op::kNewInstance) {
      initialise({use.target});
      add_all(handed_over({use.target}), kCallback);
    } else if (op == Op::kStaticGet || op == Op::kStaticPut) {
      initialise(program_.field({use.target}).owner);
    } else if (op == Op::kConstString || op == Op::kConstClass) {
      const TypeId named = named_class(use);
      if (named && named != program_.method(method).owner) construct(named);
    }
  }
  for (const Link& link : links_from(method)) {
    offset = link.offset;
    if (link.creates) construct(link.creates);
    if (link.to) initialise(program_.method(link.to).owner);
    add(link.to, kCall);
  }
}

}  // namespace tripod::program
