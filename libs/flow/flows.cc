#include "flow/flows.h"

#include <algorithm>
#include <functional>
#include <set>

#include "flow/propagation.h"
#include "flow/sources.h"
#include "flow/vicinity.h"

namespace tripod::flow {
namespace {

// In steps, each about a tenth of a microsecond. Ordinary sources need a few hundred.
constexpr std::int64_t kOwnStepsPerSource = 1'000'000;
constexpr std::int64_t kLeastStepsPerSource = 1'000;
constexpr std::int64_t kStepsBeforeNarrowing = 50'000;
constexpr std::int64_t kLibraryStepsPerSource = 10'000;
constexpr std::int64_t kMinorStepsPerApp = 40'000;
constexpr std::int64_t kStepsPerApp = 3'000'000;
constexpr std::int64_t kLibraryStepsPerApp = 60'000;
constexpr std::int64_t kSearchStepsPerApp = 20'000'000;

constexpr std::size_t kMaxFlowsOfOneSort = 100;
constexpr std::size_t kMaxSourcesPerSink = 3;
constexpr std::size_t kMaxSteps = 24;
constexpr int kMaxCallDepth = 12;
constexpr std::size_t kMaxHops = 400;

template <class List>
bool lists(const List& list, std::string_view capability) {
  return std::ranges::find(list, capability) != list.end();
}

// Finds the shortest way from one source to each sink, preferring data to mere selection.
class Search {
 public:
  explicit Search(const Propagation& propagation)
      : propagation_(propagation), graph_(propagation.graph()), visits_(graph_.size()) {}

  bool exhausted() const { return steps_ < 0; }

  std::vector<Flow> flows_from(NodeId start, const Source& source) {
    std::vector<Flow> flows;
    std::array<std::vector<std::uint32_t>, 2> queues;  // Of edges: before a branch, and after.
    const auto expand = [&](NodeId node, std::size_t phase) {
      for (std::uint32_t id = graph_.last_edge_from(node); id != Graph::kNoEdge;
           id = graph_.edge(id).next, --steps_) {
        queues[graph_.edge(id).hop.kind == Hop::Kind::kBranch ? 1 : phase].push_back(id);
      }
    };
    visits_[start] = {start, Graph::kNoEdge};
    expand(start, 0);
    for (std::size_t phase = 0; phase < queues.size(); ++phase) {
      for (std::size_t i = 0; i < queues[phase].size() && !exhausted(); ++i) {
        const NodeId node = graph_.edge(queues[phase][i]).to;
        if (visits_[node].start == start) continue;
        visits_[node] = {start, queues[phase][i]};
        expand(node, phase);
        if (graph_.node(node).kind != Node::Kind::kSink) continue;
        const std::string_view to = propagation_.capability(graph_.node(node));
        for (const pb::FlowInterest& interest : flow_models().interests()) {
          if (!lists(interest.from(), source.capability) ||
              !lists(phase == 0 ? interest.to() : interest.selects(), to) ||
              to == source.capability) {
            continue;
          }
          flows.push_back({.from = source.capability,
                           .to = std::string(to),
                           .source = source.point(),
                           .implicit = phase == 1,
                           .leak = interest.leak()});
          describe(node, flows.back());
          break;
        }
      }
    }
    return flows;
  }

 private:
  struct Visit {
    NodeId start = kNoNode;
    std::uint32_t edge = Graph::kNoEdge;
  };

  // Last first, with what happens inside the calls that are passed over.
  void collect(const Hop& hop, int depth, std::vector<Hop>& hops) {
    for (NodeId node = depth < kMaxCallDepth && hops.size() < kMaxHops ? hop.through : kNoNode;
         node != kNoNode && graph_.node(node).kind != Node::Kind::kEntry; --steps_) {
      const Graph::Edge& edge = graph_.edge(graph_.first_edge_to(node));
      collect(edge.hop, depth + 1, hops);
      node = edge.from;
    }
    if (hop.kind != Hop::Kind::kQuiet) hops.push_back(hop);
  }

  void describe(NodeId sink, Flow& flow) {
    std::vector<Hop> hops;
    for (NodeId node = sink; visits_[node].edge != Graph::kNoEdge;
         node = graph_.edge(visits_[node].edge).from, --steps_) {
      collect(graph_.edge(visits_[node].edge).hop, 0, hops);
    }
    flow.sink = {graph_.node(sink).method, graph_.node(sink).subject};
    // The data leaves where it is written to the stream. Where that was opened stays as the last
    // step.
    if (!hops.empty() && hops[0].kind == Hop::Kind::kChannel) {
      const auto write = std::ranges::find(hops, Hop::Kind::kWrite, &Hop::kind);
      if (write != hops.end()) {
        flow.sink = {write->method, write->offset};
        hops.erase(hops.begin() + 1, write);
      }
    }
    std::set<Point> seen = {flow.source, flow.sink};
    std::ranges::reverse(hops);
    for (const Hop& hop : hops) {
      const Point point{hop.method, hop.offset};
      if (seen.insert(point).second) flow.steps.push_back(point);
    }
    if (flow.steps.size() > kMaxSteps)
      flow.steps.erase(flow.steps.begin() + kMaxSteps / 2, flow.steps.end() - kMaxSteps / 2);
  }

  const Propagation& propagation_;
  const Graph& graph_;
  std::vector<Visit> visits_;
  std::int64_t steps_ = kSearchStepsPerApp;
};

// Keeps one flow for each source method and sink, within the bounds.
class FlowList {
 public:
  explicit FlowList(Notes& notes) : notes_(notes) {}

  void add(Flow flow) {
    std::set<MethodId>& sources = sources_[{flow.from, flow.to, flow.sink}];
    if (sources.size() == kMaxSourcesPerSink || !sources.insert(flow.source.method).second) return;
    const std::size_t count = ++counts_[{flow.from, flow.to}];
    if (count == kMaxFlowsOfOneSort + 1) {
      notes_.gap("limit", flow.from + " to " + flow.to,
                 "there are more such flows than a Bundle lists");
    }
    if (count <= kMaxFlowsOfOneSort) flows_.push_back(std::move(flow));
  }

  std::vector<Flow> take() && { return std::move(flows_); }

 private:
  Notes& notes_;
  std::map<std::tuple<std::string, std::string, Point>, std::set<MethodId>> sources_;
  std::map<std::pair<std::string, std::string>, std::size_t> counts_;
  std::vector<Flow> flows_;
};

bool is_about_commands(const pb::FlowInterest& interest) {
  return lists(interest.from(), "network.receive");
}

bool is_private(std::string_view source) {
  return std::ranges::any_of(flow_models().interests(), [&](const pb::FlowInterest& interest) {
    return !is_about_commands(interest) && lists(interest.from(), source);
  });
}

// Paths, assets and typed text are everywhere, and what is done with them is mostly done nearby.
bool is_minor(std::string_view source) {
  return source != "network.receive" &&
         std::ranges::none_of(flow_models().interests(), [&](const pb::FlowInterest& interest) {
           return interest.leak() && lists(interest.from(), source);
         });
}

// The reachable methods in which data from outside could command something.
std::vector<MethodId> find_goals(const FlowInputs& inputs) {
  std::set<std::string_view> commands;
  for (const pb::FlowInterest& interest : flow_models().interests()) {
    if (!is_about_commands(interest)) continue;
    commands.insert(interest.to().begin(), interest.to().end());
    commands.insert(interest.selects().begin(), interest.selects().end());
  }
  std::vector<MethodId> goals;
  for (const auto& [point, capability] : inputs.capabilities) {
    if (commands.contains(capability) && inputs.graph.is_rooted(point.method))
      goals.push_back(point.method);
  }
  return goals;
}

// Returns the node of each source. Private sources must come first, and minor ones last.
std::vector<NodeId> propagate(const FlowInputs& inputs, std::span<const Source> sources,
                              std::span<const MethodId> goals, Propagation& propagation,
                              Notes& notes) {
  const program::Program& program = inputs.graph.hierarchy().program();
  std::vector<NodeId> starts;
  std::int64_t own_steps = kStepsPerApp;
  std::int64_t library_steps = kLibraryStepsPerApp;
  std::int64_t minor_steps = kMinorStepsPerApp;
  bool is_remote = false;
  for (const Source& source : sources) {
    if (source.capability == "network.receive" && !std::exchange(is_remote, true)) {
      propagation.narrow_after(kStepsBeforeNarrowing,
                               [&] { return find_vicinity(inputs.graph, goals); });
    }
    starts.push_back(source.into ? propagation.seed_call(source.place, *source.into)
                                 : propagation.seed_value(source.place));
    const bool is_library = inputs.constants.ownership().is_library(source.place.method);
    const bool minor = is_minor(source.capability);
    std::int64_t& left = minor ? minor_steps : own_steps;
    // Every source keeps a little, so that a costly one cannot be used to hide the next.
    const auto outcome = propagation.run(
        std::clamp(left, kLeastStepsPerSource, minor ? kLibraryStepsPerSource : kOwnStepsPerSource),
        std::clamp(is_library ? library_steps : left, kLeastStepsPerSource,
                   kLibraryStepsPerSource));
    (is_library ? library_steps : left) -= outcome.steps;
    if (!outcome.cut_in_own_code && !outcome.cut_in_library) continue;
    const std::string reason =
        fmt::format("data from {} was not followed to its end in {}", source.capability,
                    outcome.cut_in_own_code ? "the app's own code" : "a library");
    (notes.*(outcome.cut_in_own_code && !minor ? &Notes::major_gap : &Notes::gap))(
        "flow-budget", program.method_name(source.place.method), reason);
  }
  if (propagation.is_narrowed()) {
    notes.gap("flow-narrowed", "data from the network",
              "it touches much of the app, and was followed only through the code around sensitive "
              "actions");
  }
  return starts;
}

}  // namespace

std::vector<Flow> find_flows(const FlowInputs& inputs, Notes& notes) {
  const Models models(inputs.constants.apis(), inputs.graph.hierarchy());
  // Network data touches much of an ordinary app, so it is followed only if it could command
  // something.
  const std::vector<MethodId> goals = find_goals(inputs);
  std::vector<Source> sources = find_sources(inputs, models, [&](std::string_view source) {
    const auto starts_at = [&](const pb::FlowInterest& interest) {
      return lists(interest.from(), source);
    };
    return goals.empty() ? is_private(source)
                         : std::ranges::any_of(flow_models().interests(), starts_at);
  });
  std::ranges::stable_partition(sources, is_private, &Source::capability);
  std::ranges::stable_partition(sources, std::not_fn(is_minor), &Source::capability);
  Propagation propagation(inputs, models, notes);
  const std::vector<NodeId> starts = propagate(inputs, sources, goals, propagation, notes);

  Search search(propagation);
  FlowList flows(notes);
  for (std::size_t i = 0; i < sources.size() && !search.exhausted(); ++i) {
    for (Flow& flow : search.flows_from(starts[i], sources[i])) flows.add(std::move(flow));
  }
  if (search.exhausted())
    notes.major_gap("flow-budget", "the search for flows", "not every source was traced");
  return std::move(flows).take();
}

}  // namespace tripod::flow
