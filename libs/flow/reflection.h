// Reflection whose names are known.
#pragma once

#include "flow/constants.h"
#include "program/call_graph.h"

namespace tripod::flow {

// One method that a call to Method.invoke may run, or a platform constructor that newInstance may.
struct ReflectiveCall {
  program::Site site;
  std::string owner;              // A descriptor; empty if only the name is known.
  std::string name;               // Empty if only the class is known, and is the app's own.
  std::vector<MethodId> targets;  // The app's methods of that name.

  // Whether `api`, as a catalogue writes it, is this method.
  bool is(std::string_view api, const program::Hierarchy& hierarchy) const;
};

struct Reflection {
  std::vector<ReflectiveCall> calls;
  std::vector<program::Link> links;
};

Reflection find_reflection(Constants& constants);

}  // namespace tripod::flow
