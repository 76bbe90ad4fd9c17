// Which of the app's methods one call may run, judged from its receiver.
#pragma once

#include <set>

#include "flow/flows.h"
#include "flow/paths.h"

namespace tripod::flow {

class Dispatch {
 public:
  struct Targets {
    std::vector<MethodId> methods;
    bool guessed = false;  // Nothing is known of the receiver but its declared type.
    bool open =
        false;  // It may also run something that is not listed, such as the platform's code.
  };

  // A call with too many targets to enter is a gap in `notes`.
  Dispatch(const FlowInputs& inputs, Notes& notes);

  const Targets& targets(const Place& call);
  // The reachable calls that may run `method`, reflective ones too.
  const std::vector<Place>& callers(MethodId method);
  // The app's overrides of the platform method `name`: on the objects in one operand of `call` if
  // their classes are known, and otherwise on any of the app's own that is in use.
  std::vector<MethodId> overrides(std::string_view name, const Place& call,
                                  std::optional<std::uint32_t> slot);

  // What a call to Method.invoke is known to run.
  std::span<const ReflectiveCall> reflected(const Place& call) const;

 private:
  Targets find_targets(const Place& call);

  Notes& notes_;
  Constants& constants_;
  const program::CallGraph& graph_;
  const program::Hierarchy& hierarchy_;
  const program::Program& program_;
  std::vector<ReflectiveCall> reflected_;  // By site.
  std::map<std::pair<MethodId, std::uint32_t>, Targets> targets_;
  std::map<MethodId, std::vector<Place>> callers_;
  std::set<MethodId> too_wide_;
  std::map<std::string_view, std::vector<MethodId>> overrides_;
};

}  // namespace tripod::flow
