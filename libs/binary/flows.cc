// Tracing is slow, so it starts only where a source and a sink are close in the call graph.
#include <algorithm>

#include "binary/facts.h"

namespace tripod::binary {
namespace {

using Functions = std::set<FunctionId>;

// How many calls lie at most between the function where the two meet, and each of them.
constexpr int kCallsToSource = 2;
constexpr int kCallsToSink = 3;
constexpr std::size_t kMaxFlowsOfOneSort = 16;

bool lists(const auto& list, std::string_view capability) {
  return std::ranges::find(list, capability) != list.end();
}

Functions with_callers(const native::CallGraph& graph, Functions functions, int levels) {
  std::vector<FunctionId> last(functions.begin(), functions.end());
  for (int level = 0; level < levels; ++level) {
    for (const FunctionId function : std::exchange(last, {})) {
      for (const auto& call : graph.calls_to(function)) {
        if (functions.insert(call.from).second) last.push_back(call.from);
      }
    }
  }
  return functions;
}

struct Ends {
  std::map<std::string_view, Functions> sources;
  std::map<std::string_view, Functions> sinks;
};

// `on_sockets` are the functions that read, write or redirect what may be a socket.
void add_socket_ends(LoadedBinary& binary, const Ends& on_sockets, Ends& ends) {
  Functions& sockets = ends.sources["native.socket"];
  const Functions makers = with_callers(binary.graph(), sockets, 1);
  for (const FunctionId function : makers) binary.tracer().set_interesting(function);
  // Looking for variables takes tracing, which only a program that starts processes is worth.
  const bool has_variables =
      ends.sinks.contains("command.exec") && binary.tracer().find_socket_variables(makers);
  for (const auto& [capability, readers] : on_sockets.sources) {
    // A read is a source only near a socket, which must be followed too, unless a variable has it.
    ends.sources[capability].insert(sockets.begin(), sockets.end());
    if (has_variables) ends.sources[capability].insert(readers.begin(), readers.end());
  }
  for (const auto& [capability, users] : on_sockets.sinks) {
    ends.sinks[capability].insert(users.begin(), users.end());
    if (has_variables && capability == "native.descriptor")
      sockets.insert(users.begin(), users.end());
  }
}

Ends find_ends(LoadedBinary& binary) {
  Ends ends;
  Ends on_sockets;
  const auto add = [](const native::Model* model, FunctionId function, Ends& to) {
    if (model == nullptr) return;
    if (!model->source.empty()) to.sources[model->source].insert(function);
    if (!model->sink.empty()) to.sinks[model->sink].insert(function);
  };
  for (const ApiUse& use : binary.api_uses()) {
    const native::Model* model = binary.knowledge().models().of(use.api);
    add(model, use.at.function, ends);
    if (model != nullptr) add(model->on_socket, use.at.function, on_sockets);
  }
  if (ends.sources.contains("native.socket")) add_socket_ends(binary, on_sockets, ends);
  for (const TellingText& telling : binary.texts()) {
    for (const Point use : telling.uses) ends.sources[telling.capability].insert(use.function);
  }
  return ends;
}

Functions gather(const std::map<std::string_view, Functions>& ends, const auto& capabilities) {
  Functions all;
  for (const std::string& capability : capabilities) {
    if (const auto found = ends.find(capability); found != ends.end())
      all.insert(found->second.begin(), found->second.end());
  }
  return all;
}

// Where to start tracing: the nearest to a source first.
std::vector<FunctionId> find_meetings(LoadedBinary& binary) {
  const Ends ends = find_ends(binary);
  std::array<Functions, kCallsToSource + 1> by_distance;
  for (const pb::NativeInterest& interest : binary.knowledge().interests()) {
    Functions sources = gather(ends.sources, interest.from());
    if (sources.empty()) continue;
    const Functions sinks =
        with_callers(binary.graph(), gather(ends.sinks, interest.to()), kCallsToSink);
    for (int distance = 0; distance <= kCallsToSource && !sinks.empty(); ++distance) {
      if (distance > 0) sources = with_callers(binary.graph(), std::move(sources), 1);
      for (const FunctionId function : sources) {
        if (distance < kCallsToSource) binary.tracer().set_interesting(function);
        if (sinks.contains(function)) by_distance[distance].insert(function);
      }
    }
  }
  std::vector<FunctionId> meetings;
  for (const Functions& functions : by_distance)
    meetings.insert(meetings.end(), functions.begin(), functions.end());
  return meetings;
}

}  // namespace

void add_path(Citations& citations, std::span<const Point> path, pb::Flow& flow) {
  for (const Point& point : path) {
    auto cited = citations.cite(point, {}, true);
    pb::CodePoint& added = &point == &path.back() ? *flow.mutable_sink() : *flow.add_steps();
    added = cited ? std::move(cited->point) : citations.locate(point);
  }
}

std::vector<pb::Flow> find_flows(LoadedBinary& binary, Citations& citations, Routes& routes,
                                 Notes& notes) {
  std::vector<pb::Flow> flows;
  std::set<std::tuple<std::string_view, std::string_view, Point>> seen;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> counts;
  for (const FunctionId function : find_meetings(binary)) {
    const native::Trace* trace = binary.tracer().follow(function, binary.context_of(function));
    if (trace == nullptr) continue;
    for (const auto& [to, origin] : trace->sinks) {
      const auto is_of_interest = [&, sink = to, source = origin.source](const auto& interest) {
        return lists(interest.from(), source) && lists(interest.to(), sink);
      };
      if (std::ranges::none_of(binary.knowledge().interests(), is_of_interest) ||
          !seen.emplace(origin.source, to, origin.path.back()).second ||
          ++counts[{origin.source, to}] > kMaxFlowsOfOneSort)
        continue;
      pb::Flow& flow = flows.emplace_back();
      flow.set_from(std::string(origin.source));
      flow.set_to(std::string(to));
      add_path(citations, std::span(origin.path).first(1), flow);
      *flow.mutable_source() = flow.sink();
      add_path(citations, std::span(origin.path).subspan(1), flow);
      routes.find(origin.path[0].function, *flow.mutable_routes());
    }
  }
  if (binary.tracer().is_cut_short()) {
    (notes.*(binary.file().empty() ? &Notes::major_gap : &Notes::gap))(
        "flow-budget", binary.file(), "not all data was followed through its native code");
  }
  return flows;
}

}  // namespace tripod::binary
