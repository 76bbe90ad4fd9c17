// Data shown to travel from a source to a sink.
#pragma once

#include "flow/reflection.h"
#include "program/triggers.h"

namespace tripod::flow {

struct Point {
  MethodId method;
  std::uint32_t offset = 0;
  friend auto operator<=>(Point, Point) = default;
};

struct Flow {
  std::string from;  // Capabilities.
  std::string to;
  Point source;
  Point sink;
  std::vector<Point> steps;  // Between the two.
  bool implicit = false;     // The data only selects whether the sink runs.
  bool needs_user = false;   // It passes through code that only the user's action runs.
};

struct FlowInputs {
  Constants& constants;
  const program::CallGraph& graph;
  const Reflection& reflection;
  std::span<const std::uint32_t> password_ids;
  // The capabilities that the catalogue gives a content URI, or a field that holds one.
  std::function<std::vector<std::string>(const Constant&)> capabilities_of_uri;
  // The capability of each catalogued instruction, sorted.
  std::vector<std::pair<Point, std::string_view>> capabilities;
  // If given, a way for the data that needs no user is preferred to a shorter one.
  const program::Triggers* triggers = nullptr;
  // If given: the sinks that an operand of a call reaches, if the method called is native.
  std::function<std::vector<std::string_view>(Point call, MethodId, std::uint32_t slot)>
      native_sinks;
  bool only_leaks = false;  // Private data going out, and not commands coming in.
};

// Starts at the sources in reachable code, and looks only at the methods that their data touches.
// Budgets count steps; one that runs out is a gap in `notes`.
std::vector<Flow> find_flows(const FlowInputs& inputs, Notes& notes);

}  // namespace tripod::flow
