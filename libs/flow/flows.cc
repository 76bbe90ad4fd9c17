#include "flow/flows.h"

#include <algorithm>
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

bool applies(const FlowInputs& inputs, const pb::FlowInterest& interest, std::string_view source) {
  return (interest.leak() || !inputs.only_leaks) && lists(interest.from(), source);
}

// Finds the shortest way from one source to each sink. It prefers data to mere selection, and then
// a way that needs no user.
class Search {
 public:
  Search(const FlowInputs& inputs, const Propagation& propagation)
      : inputs_(inputs),
        propagation_(propagation),
        graph_(propagation.graph()),
        visits_(graph_.size()) {}

  bool exhausted() const { return steps_ < 0; }

  std::vector<Flow> flows_from(NodeId start, const Source& source) {
    std::vector<Flow> flows;
    std::array<std::vector<std::uint32_t>, 4> queues;  // Of edges, by phase.
    const auto expand = [&](NodeId node, std::size_t phase) {
      for (std::uint32_t id = graph_.last_edge_from(node); id != Graph::kNoEdge;
           id = graph_.edge(id).next, --steps_) {
        queues[phase | phase_of(graph_.edge(id))].push_back(id);
      }
    };
    visits_[start] = {start, Graph::kNoEdge};
    expand(start, is_gated(source.point()) ? kPastUser : 0);
    for (std::size_t phase = 0; phase < queues.size(); ++phase) {
      for (std::size_t i = 0; i < queues[phase].size() && !exhausted(); ++i) {
        const NodeId node = graph_.edge(queues[phase][i]).to;
        if (visits_[node].start == start) continue;
        visits_[node] = {start, queues[phase][i]};
        expand(node, phase);
        if (graph_.node(node).kind != Node::Kind::kSink) continue;
        Flow flow{.from = source.capability,
                  .to = std::string(propagation_.capability(graph_.node(node))),
                  .source = source.point(),
                  .implicit = (phase & kPastBranch) != 0,
                  .needs_user = (phase & kPastUser) != 0};
        if (!is_of_interest(flow)) continue;
        describe(node, flow);
        flows.push_back(std::move(flow));
      }
    }
    return flows;
  }

 private:
  static constexpr std::size_t kPastUser = 1;
  static constexpr std::size_t kPastBranch = 2;

  struct Visit {
    NodeId start = kNoNode;
    std::uint32_t edge = Graph::kNoEdge;
  };

  bool is_gated(Point point) const {
    return point.method && inputs_.triggers != nullptr &&
           inputs_.triggers->needs_user(point.method, point.offset);
  }

  std::size_t phase_of(const Graph::Edge& edge) const {
    const MethodId next = graph_.node(edge.to).method;
    const bool needs_user =
        is_gated({edge.hop.method, edge.hop.offset}) ||
        (next && inputs_.triggers != nullptr && inputs_.triggers->needs_user(next));
    return (edge.hop.kind == Hop::Kind::kBranch ? kPastBranch : 0) | (needs_user ? kPastUser : 0);
  }

  bool is_of_interest(const Flow& flow) const {
    return flow.to != flow.from &&
           std::ranges::any_of(flow_models().interests(), [&](const pb::FlowInterest& interest) {
             return applies(inputs_, interest, flow.from) &&
                    lists(flow.implicit ? interest.selects() : interest.to(), flow.to);
           });
  }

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

  const FlowInputs& inputs_;
  const Propagation& propagation_;
  const Graph& graph_;
  std::vector<Visit> visits_;
  std::int64_t steps_ = kSearchStepsPerApp;
};

// Keeps one flow for each source method, source API and sink, within the bounds. Those that need
// the user are rationed apart, so that they cannot crowd out one that does not.
class FlowList {
 public:
  explicit FlowList(Notes& notes) : notes_(notes) {}

  void add(Flow flow, MethodId api) {
    auto& sources = sources_[{flow.from, flow.to, flow.sink, flow.needs_user}];
    const bool is_crowded =
        sources.size() == kMaxSourcesPerSink && !sources.contains(flow.source.method);
    if (!is_crowded && !sources[flow.source.method].insert(api).second) return;
    if (!is_crowded && ++counts_[{flow.from, flow.to, flow.needs_user}] <= kMaxFlowsOfOneSort) {
      flows_.push_back(std::move(flow));
    } else if (std::string sort = flow.from + " to " + flow.to; cut_.insert(sort).second) {
      notes_.gap("limit", sort, "there are more such flows than are listed");
    }
  }

  std::vector<Flow> take() && { return std::move(flows_); }

 private:
  Notes& notes_;
  std::map<std::tuple<std::string, std::string, Point, bool>,
           std::map<MethodId, std::set<MethodId>>>
      sources_;
  std::map<std::tuple<std::string, std::string, bool>, std::size_t> counts_;
  std::set<std::string> cut_;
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
// Data from the network touches much of an ordinary app, so it is worth more only if there is
// something for it to command.
bool is_minor(std::string_view source, bool has_goals) {
  if (source == "network.receive") return !has_goals;
  return std::ranges::none_of(flow_models().interests(), [&](const pb::FlowInterest& interest) {
    return interest.leak() && lists(interest.from(), source);
  });
}

// The reachable methods in which data from outside could command something.
std::vector<MethodId> find_goals(const FlowInputs& inputs) {
  std::set<std::string_view> commands;
  for (const pb::FlowInterest& interest : flow_models().interests()) {
    if (!is_about_commands(interest) || interest.secondary()) continue;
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
    if (source.capability == "network.receive" && !goals.empty() &&
        !std::exchange(is_remote, true)) {
      propagation.narrow_after(kStepsBeforeNarrowing,
                               [&] { return find_vicinity(inputs.graph, goals); });
    }
    starts.push_back(source.into ? propagation.seed_call(source.place, *source.into)
                                 : propagation.seed_value(source.place));
    const bool is_library = inputs.constants.ownership().is_library(source.place.method);
    const bool minor = is_minor(source.capability, !goals.empty());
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
  const std::vector<MethodId> goals = find_goals(inputs);
  std::vector<Source> sources = find_sources(inputs, models, [&](std::string_view source) {
    return std::ranges::any_of(flow_models().interests(), [&](const pb::FlowInterest& interest) {
      return applies(inputs, interest, source) &&
             (!goals.empty() || !is_about_commands(interest) || interest.secondary());
    });
  });
  const auto is_major = [&](const Source& source) {
    return !is_minor(source.capability, !goals.empty());
  };
  std::erase_if(sources, [&](const Source& source) {
    return !is_major(source) && inputs.constants.ownership().is_library(source.place.method);
  });
  std::ranges::stable_partition(sources, is_private, &Source::capability);
  std::ranges::stable_partition(sources, is_major);
  Propagation propagation(inputs, models, goals, notes);
  const std::vector<NodeId> starts = propagate(inputs, sources, goals, propagation, notes);

  Search search(inputs, propagation);
  FlowList flows(notes);
  for (std::size_t i = 0; i < sources.size() && !search.exhausted(); ++i) {
    // A rule may ask which API gave the data, as with a message's body and its sender.
    const Place& place = sources[i].place;
    const MethodId api = place.is_call() && !inputs.only_leaks ? place.called() : MethodId();
    for (Flow& flow : search.flows_from(starts[i], sources[i])) flows.add(std::move(flow), api);
  }
  if (search.exhausted())
    notes.major_gap("flow-budget", "the search for flows", "not every source was traced");
  return std::move(flows).take();
}

}  // namespace tripod::flow
