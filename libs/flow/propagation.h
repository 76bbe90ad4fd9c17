// Follows data through an app and builds the Graph. docs/architecture.md describes the method.
//
// One class, in a file for each way that data moves, as its sections show.
#pragma once

#include "flow/dispatch.h"
#include "flow/graph.h"
#include "flow/models.h"
#include "flow/tags.h"

namespace tripod::flow {

class Propagation {
 public:
  // `goals` are the methods that hold an action which data could command.
  Propagation(const FlowInputs& inputs, const Models& models, std::span<const MethodId> goals,
              Notes& notes);

  const Graph& graph() const { return graph_; }
  std::string_view capability(const Node& sink) const { return capabilities_[sink.since]; }

  // Each makes a kSource node and queues what follows from it.
  NodeId seed_call(const Place& call, const End& into);
  NodeId seed_value(const Place& value);

  struct Outcome {
    std::int64_t steps = 0;
    bool cut_in_own_code = false;
    bool cut_in_library = false;
  };
  // Works through the queue, the app's own code first. What the budgets leave undone is dropped.
  Outcome run(std::int64_t own_steps, std::int64_t library_steps);

  // After `steps` more steps, data enters only the methods that `find_focus` marks. A call to any
  // other passes it on to the result.
  void narrow_after(std::int64_t steps, std::function<std::vector<bool>()> find_focus);
  bool is_narrowed() const { return !focus_.empty(); }

 private:
  // The node being worked on, and so where new facts come from and which context they stay in.
  struct From {
    NodeId node;
    NodeId context;
    Hop hop;

    From by(const Hop& other) const { return {node, context, other}; }
    // Onward from memory or from the platform, where no caller is known.
    From unbound() const { return {node, kNoNode, hop}; }
  };
  // A call that waits for what its callee does with the data.
  struct Caller {
    From from;
    Place call;
    std::uint32_t since;
    bool takes_result;
  };
  // Where the data in a field is kept track of.
  enum class Keeping : std::uint8_t { kInObject, kInCell, kInBoth };
  // A call that uses a store, then the call that led to its method, and so on outwards. A helper's
  // key is often its caller's choice.
  struct KeyedCall {
    std::vector<Place> calls;
    std::uint32_t store;
    std::uint32_t slot;  // Of the key.
  };
  // What one caller's constants leave of a method.
  struct Guard {
    std::vector<bool> blocks;
    std::map<std::uint32_t, TypeId> classes;  // Of the objects in its parameters, by slot.
    friend auto operator<=>(const Guard&, const Guard&) = default;
  };
  struct Summary {
    std::vector<Caller> callers;
    std::vector<NodeId> exits;
  };

  // propagation.cc
  NodeId add(const From& from, const Node& node);
  // Text or a platform object is never one of these, whatever a cast may claim.
  bool is_own(TypeId type) const {
    return !hierarchy_.is_platform(type) && !ownership_.is_library(type);
  }
  std::string_view package_of(MethodId method) const {
    return program::package_of(program_.descriptor(program_.method(method).owner));
  }
  // Branches are followed in the app's own code, and in a library's packages that hold a goal.
  bool can_decide(MethodId method) const {
    return !ownership_.is_library(method) || acting_packages_.contains(package_of(method));
  }
  bool is_followed(MethodId method) const {
    return inputs_.graph.is_rooted(method) && (focus_.empty() || focus_[method.value]);
  }
  bool can_hold(const Place& value, Path path) const;
  void holds(const From& from, const Place& value, Path path, std::uint32_t since = kAlways);
  void written(const From& from, const Place& user, std::uint32_t slot, Path path,
               std::uint32_t since);
  void sink(const From& from, const Place& call, std::string_view capability);
  void process(NodeId id);
  void follow_use(const From& from, const Node& fact, const Place& user, std::uint32_t slot);
  void follow_write(const From& from, const Node& fact, const Place& value);
  bool comes_after(const Place& user, std::uint32_t since);
  void throw_at(const From& from, const Place& thrower, Path path);

  // memory.cc
  std::vector<PathStep> keys_at(const Place& user, std::uint32_t slot);
  std::vector<PathStep> keys_among(std::span<const Constant> constants);
  PathStep step_of(FieldId field);
  FieldId field_at(const Place& access) const;
  Keeping keeping_of(FieldId field);
  bool is_inherited_cell(FieldId field);
  std::optional<std::uint32_t> earlier_write(const Place& read) const;
  void put(const From& from, const Place& write, Path path);
  void put_inside(const From& from, const Place& access, std::uint32_t slot, Path path,
                  std::uint32_t since, bool deep);
  void escape(const From& from, Path path);
  void spread_field(const From& from, const Node& cell);

  // calls.cc
  void follow_call(const From& from, const Node& fact, const Place& call, std::uint32_t slot,
                   bool in_order);
  void pass_test(const From& from, const Place& call, std::uint32_t slot, Path path);
  void enter(const Caller& caller, MethodId callee, std::uint32_t slot, Path path, bool descend);
  void open_entry(NodeId id, const Node& entry);
  void leave(NodeId id, const Node& exit);
  bool pass_within_object(const From& from, const Place& call, const Node& exit);
  void come_back(const Caller& caller, const Node& exit, NodeId through);
  void leave_to_platform(const From& from, const Node& exit);
  void hand_to(const From& from, MethodId callback, std::uint32_t slot, Path path,
               std::span<const Tag> tags = {});
  void follow_reflection(const From& from, const Place& call, std::uint32_t slot, Path path);

  // guards.cc
  std::uint32_t guard_of(MethodId callee, std::span<const Tag> tags);
  std::uint32_t guard_of(const Place& call, MethodId callee);
  std::uint32_t guard_at(const From& from) const {
    return from.context == kNoNode ? kAlways : graph_.node(from.context).since;
  }
  bool runs_under(std::uint32_t guard, const Place& place) const;
  TypeId guarded_receiver(const From& from, const Place& call) const;

  // selection.cc
  bool is_enum_member(const Place& read) const;
  bool tells_values_apart(const Place& branch, const Node& fact, std::uint32_t slot) const;
  void select(const From& from, const Place& branch, Path path);
  void select_targets(const From& from, const Place& call, std::span<const MethodId> targets);
  bool keeps_outcome(const Place& constant) const;
  void select_all(const From& from, const Node& selected);
  void select_posted(const From& from, const Place& call, std::uint32_t depth);
  void select_within(const From& from, MethodId method, std::uint32_t depth,
                     const std::function<bool(std::uint32_t)>& covers);

  // modelled.cc
  std::optional<std::uint32_t> slot_of(const Place& call, const End& end) const;
  static std::optional<std::uint32_t> key_slot_of(const Place& call, const End& end);
  std::vector<PathStep> keys_of(const Place& call, const End& end);
  std::optional<Path> take(const Place& call, const End& end, std::uint32_t slot, Path path);
  void give(const From& from, const Place& call, const End& end, Path path, std::uint32_t since);
  void carry(const From& from, const Place& call, const Move& move, Path path);
  bool is_printed(Path path) const;
  void apply(const From& from, const Node& fact, const Place& call, std::uint32_t slot,
             const Model& model, bool in_order);
  void apply_backward(const From& from, const Node& fact, const Place& call);
  void apply_default(const From& from, const Place& call, std::uint32_t slot, Path path);
  void apply_reflected(const From& from, const Place& call, const ReflectiveCall& reflective,
                       std::uint32_t slot, Path path);

  // stores.cc
  std::uint32_t store_number(std::string_view name);
  void put_in_store(const From& from, const Place& call, std::uint32_t store,
                    std::optional<std::uint32_t> key_slot, Path path);
  void put_by_key(const From& from, KeyedCall keyed, Path path);
  void put_for_caller(const From& from, const Place& caller, const Node& exit);
  std::vector<Constant> names_in(KeyedCall& keyed);
  using Finds = std::function<bool(PathStep key)>;
  std::optional<From> find_readers(const From& from, KeyedCall& keyed, const Finds& finds);
  void spread_store(const From& from, const Node& cell);
  void send_intent(const From& from, const Place& call, std::uint32_t slot, const End& end,
                   Path path);
  void deliver(const From& from, TypeId component, std::string_view type, Path path,
               std::vector<Tag> tags = {});

  const FlowInputs& inputs_;
  const Models& models_;
  Constants& constants_;
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  const program::Ownership& ownership_;
  Dispatch dispatch_;
  Paths paths_;
  Graph graph_;
  std::array<std::deque<NodeId>, 2> queues_;  // In the app's own code, and in libraries.
  std::int64_t steps_ = 0;
  std::uint32_t sources_ = 0;
  std::uint32_t loads_ = 0;
  bool is_passing_within_ = false;  // Keeps pass_within_object from recursing.
  std::int64_t steps_to_narrowing_ = INT64_MAX;
  std::function<std::vector<bool>()> find_focus_;
  std::vector<bool> focus_;
  std::vector<std::string_view> capabilities_;
  std::vector<std::string_view> stores_;
  std::set<std::string_view> acting_packages_;
  std::vector<TypeId> containers_;
  std::vector<TypeId> opaque_;
  std::unordered_map<NodeId, Summary> summaries_;
  std::map<std::pair<MethodId, std::uint32_t>, std::vector<bool>> later_blocks_;
  std::map<std::tuple<MethodId, std::uint32_t, std::uint32_t>, std::vector<PathStep>> keys_;
  std::map<FieldId, Keeping> keeping_;
  // Nodes name a guard by its number. kAlways is none.
  std::map<Guard, std::uint32_t> guard_numbers_;
  std::vector<const Guard*> guards_;
  std::vector<KeyedCall> keyed_calls_;  // Those that kStored exits name.
  std::map<std::tuple<MethodId, std::uint32_t, MethodId>, std::uint32_t> guards_of_calls_;
};

}  // namespace tripod::flow
