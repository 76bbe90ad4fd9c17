#include "program/handovers.h"

#include <algorithm>
#include <set>

#include "program/platform.h"

namespace tripod::program {
namespace {

// Past this many, an operand counts as one that may hold anything.
constexpr int kMostTraced = 64;

class HandoverFinder {
 public:
  HandoverFinder(const Triggers& triggers, const Ownership& ownership, const ClassesOf& classes_of)
      : triggers_(triggers),
        ownership_(ownership),
        classes_of_(classes_of),
        graph_(triggers.graph()),
        hierarchy_(graph_.hierarchy()),
        program_(hierarchy_.program()),
        is_idle_(hierarchy_.type_count()) {
    for (const std::string& name : framework().idle_until_handed_over()) {
      const TypeId base = hierarchy_.find(name);
      if (!base) continue;
      bases_.push_back(base);
      for (const TypeId heir : hierarchy_.subtypes(base)) is_idle_[heir.value] = true;
    }
    for (const Root& root : graph_.entries().roots()) {
      if (root.kind == pb::Entry::receiver) declared_receivers_.insert(root.type);
    }
  }

  std::vector<Handover> find() && {
    for (MethodId id{0}; id.value < program_.method_count(); ++id.value) collect_operands(id);
    std::set<MethodId> callbacks;
    for (Passing& passing : passings_) {
      if (!triggers_.needs_user(passing.call.method) || !may_hold_eager(passing.type)) continue;
      trace(passing);
      for (const TypeId type : passing.classes.value_or(std::vector<TypeId>())) {
        for (const MethodId callback : graph_.handed_over(type)) {
          if (is_eager(callback) && is_idle(callback)) callbacks.insert(callback);
        }
      }
    }
    std::vector<Handover> found;
    for (const MethodId callback : callbacks) {
      for (const Site call : program_.sites(callback)) found.push_back({call.method, callback});
      for (Passing& passing : passings_) {
        if (may_start(passing, callback)) found.push_back({passing.call.method, callback});
      }
    }
    return found;
  }

 private:
  // An operand of a call from the app's own code to the platform or a library.
  struct Passing {
    Site call;
    std::uint32_t slot = 0;
    TypeId type;
    bool is_traced = false;
    std::optional<std::vector<TypeId>> classes;
  };

  void collect_operands(MethodId called) {
    const Method& method = program_.method(called);
    const auto add = [&](TypeId type, std::uint32_t position) {
      if (!is_idle_[type.value]) return;
      const MethodId defined = hierarchy_.resolve(called);
      if (defined && !ownership_.is_library(defined)) return;
      for (const Site call : program_.sites(called)) {
        const std::uint32_t skipped = call.op() == dex::Op::kInvokeStatic ? 1 : 0;
        if (position >= skipped && graph_.is_reachable(call.method) &&
            !ownership_.is_library(call.method)) {
          passings_.push_back({call, position - skipped, type});
        }
      }
    };
    // An activity that is also a listener is not started by its other methods.
    const auto declares_it = [&](TypeId base) {
      return hierarchy_.is_a(method.owner, base) && hierarchy_.platform_declares(base, method.name);
    };
    if (is_idle_[method.owner.value] && std::ranges::any_of(bases_, declares_it))
      add(method.owner, 0);
    for (std::uint32_t position = 1; const TypeId type : program_.parameters(method.proto))
      add(type, position++);
  }

  bool is_eager(MethodId callback) const {
    return !triggers_.needs_user(callback) && !ownership_.is_library(callback);
  }

  // Whether the platform calls it only on an object that was handed over.
  bool is_idle(MethodId callback) const {
    const Method& method = program_.method(callback);
    const auto is_declared = [&](TypeId type) { return hierarchy_.is_a(type, method.owner); };
    return std::ranges::none_of(declared_receivers_, is_declared) &&
           std::ranges::any_of(bases_, [&](TypeId base) {
             return hierarchy_.is_a(method.owner, base) &&
                    hierarchy_.platform_declares(base, method.name);
           });
  }

  bool may_hold_eager(TypeId type) {
    const auto [known, is_new] = may_hold_eager_.try_emplace(type);
    if (!is_new) return known->second;
    return known->second = std::ranges::any_of(hierarchy_.subtypes(type), [&](TypeId heir) {
             return std::ranges::any_of(graph_.handed_over(heir),
                                        [&](MethodId callback) { return is_eager(callback); });
           });
  }

  void trace(Passing& passing) {
    if (!std::exchange(passing.is_traced, true) && traced_++ < kMostTraced)
      passing.classes = classes_of_(passing.call, passing.slot);
  }

  bool may_start(Passing& passing, MethodId callback) {
    const auto runs_it = [&](TypeId type) {
      return hierarchy_.is_a(type, passing.type) && hierarchy_.dispatch(type, callback) == callback;
    };
    if (std::ranges::none_of(hierarchy_.subtypes(program_.method(callback).owner), runs_it))
      return false;
    trace(passing);
    return !passing.classes || std::ranges::any_of(*passing.classes, runs_it);
  }

  const Triggers& triggers_;
  const Ownership& ownership_;
  const ClassesOf& classes_of_;
  const CallGraph& graph_;
  const Hierarchy& hierarchy_;
  const Program& program_;
  std::vector<TypeId> bases_;
  std::vector<bool> is_idle_;  // By type.
  std::set<TypeId> declared_receivers_;
  std::vector<Passing> passings_;
  std::map<TypeId, bool> may_hold_eager_;
  int traced_ = 0;
};

}  // namespace

std::vector<Handover> find_handovers(const Triggers& triggers, const Ownership& ownership,
                                     const ClassesOf& classes_of) {
  return HandoverFinder(triggers, ownership, classes_of).find();
}

}  // namespace tripod::program
