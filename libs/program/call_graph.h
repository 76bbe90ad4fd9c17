// Who may run whom, including what the platform calls for the app, such as a Runnable's run.
#pragma once

#include <functional>

#include "program/entry_points.h"

namespace tripod::program {

// An instruction that reaches code without naming it, as reflection does.
struct Link {
  MethodId from;
  std::uint32_t offset = 0;
  MethodId to;     // May be none.
  TypeId creates;  // May be none.
};

struct CallEdge {
  enum class Kind : std::uint8_t {
    kCall,
    kCallback,    // The instruction makes an object, on which someone else calls `to` later.
    kStart,       // It names a component in an intent.
    kInitialise,  // It is a use of the class whose static initialiser is `to`.
  };
  MethodId to;
  std::uint32_t offset;
  Kind kind;
};

// Rapid type analysis: a virtual call runs the overrides in those classes that reachable code
// makes instances of. Immutable.
class CallGraph {
 public:
  // More targets than this, and a call says little about which of them it runs.
  static constexpr std::size_t kWideCall = 8;

  CallGraph(const Hierarchy& hierarchy, const EntryPoints& entries, std::vector<Link> links,
            Notes& notes);

  const Hierarchy& hierarchy() const { return hierarchy_; }
  const EntryPoints& entries() const { return entries_; }

  // From a root, or from one of loose_callbacks().
  bool is_reachable(MethodId method) const { return reach_[method.value] != Reach::kNone; }
  bool is_rooted(MethodId method) const { return reach_[method.value] == Reach::kRooted; }
  std::uint32_t reachable_count() const { return reached_.size(); }
  bool is_instantiated(TypeId type) const { return instantiated_[type.value]; }

  // The methods that the platform calls first for a root.
  std::vector<MethodId> entry_methods(const Root& root) const;
  // Overrides of platform methods in classes that no reachable code is seen to make.
  std::span<const MethodId> loose_callbacks() const { return loose_callbacks_; }

  // What a reachable virtual call to `method` may run. Empty for Object's own methods.
  std::span<const MethodId> targets(MethodId method) const { return targets_[method.value]; }
  // The methods of an instantiated class that the platform or a wide call may run.
  std::span<const MethodId> handed_over(TypeId type) const { return handed_over_[type.value]; }
  bool is_handed_over(MethodId method) const { return is_handed_over_[method.value]; }

  // The edges from a reachable method. A method that is handed over hangs from
  // the place that makes its object, which tells more than the call that finally runs it.
  void each_edge(MethodId method, const std::function<void(const CallEdge&)>& visit) const;
  // Whether an edge from `method` is taken only when the user acts.
  bool awaits_user(MethodId method, const CallEdge& edge) const;

 private:
  friend class CallGraphBuilder;
  enum class Reach : std::uint8_t { kNone, kRooted, kLoose };

  // The app class that a const-class or const-string names, for reflection or for an intent.
  TypeId named_class(Use use) const;
  std::span<const Link> links_from(MethodId method) const;
  std::vector<MethodId> constructors(TypeId type) const;
  bool builds_intent(MethodId method) const;

  const Hierarchy& hierarchy_;
  const Program& program_;
  const EntryPoints& entries_;
  std::vector<Link> links_;             // Sorted by `from`.
  std::vector<Reach> reach_;            // By method.
  std::vector<MethodId> reached_;       // In the order found.
  std::vector<bool> instantiated_;      // By type, as are the next three.
  std::vector<bool> is_component_;      // Extends Activity, Service, or the like.
  std::vector<bool> is_declared_;       // In the manifest.
  std::vector<MethodId> initialisers_;  // <clinit>, if any.
  std::vector<TypeId> string_classes_;  // By string: the class whose name or private action it is.
  std::vector<MethodId> loose_callbacks_;
  Lists<MethodId> targets_;
  Lists<MethodId> handed_over_;
  std::vector<bool> is_handed_over_;
};

}  // namespace tripod::program
