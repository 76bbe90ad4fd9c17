#include "extract/flow_facts.h"

#include <algorithm>

namespace tripod::extract {
namespace {

flow::FlowInputs inputs_for(LoadedApp& app, std::span<const CatalogueUse> uses) {
  const auto capabilities_of_uri = [&app](const flow::Constant& uri) {
    std::vector<std::string> ids;
    for (const pb::Capability& capability : app.catalogue().capabilities()) {
      const auto covers = [&](const std::string& prefix) { return uri.value.starts_with(prefix); };
      if (std::ranges::any_of(capability.uris(), covers) ||
          std::ranges::count(capability.fields(), uri.value) > 0) {
        ids.push_back(capability.id());
      }
    }
    return ids;
  };
  const program::CallGraph& graph = app.call_graph();
  flow::FlowInputs inputs{app.constants(), graph, app.reflection(), app.layouts().password_ids,
                          capabilities_of_uri};
  for (const CatalogueUse& use : uses)
    inputs.capabilities.push_back({{use.method, use.offset}, use.capability->id()});
  if (NativeLibraries* libraries = app.libraries())
    inputs.native_sinks = std::bind_front(&NativeLibraries::sinks, libraries);
  return inputs;
}

}  // namespace

std::vector<flow::Flow> find_flows(LoadedApp& app, std::span<const CatalogueUse> uses) {
  flow::FlowInputs inputs = inputs_for(app, uses);
  inputs.triggers = &app.triggers();
  return flow::find_flows(inputs, app.notes());
}

std::vector<flow::Flow> find_leaks(LoadedApp& app) {
  flow::FlowInputs inputs = inputs_for(app, find_catalogue_uses(app));
  inputs.only_leaks = true;
  return flow::find_flows(inputs, app.notes());
}

pb::Flow describe_flow(LoadedApp& app, Citations& citations, const flow::Flow& flow) {
  pb::Flow described;
  described.set_from(flow.from);
  described.set_to(flow.to);
  described.set_implicit(flow.implicit);
  *described.mutable_source() = citations.cite(flow.source.method, flow.source.offset);
  *described.mutable_sink() = citations.cite(flow.sink.method, flow.sink.offset);
  const auto on_one_line = [](const pb::CodePoint& one, const pb::CodePoint& other) {
    return one.method() == other.method() && one.code() == other.code();
  };
  bool library = app.ownership().is_library(flow.source.method) &&
                 app.ownership().is_library(flow.sink.method);
  for (const flow::Point step : flow.steps) {
    pb::CodePoint point = citations.cite(step.method, step.offset);
    const pb::CodePoint& before =
        described.steps().empty() ? described.source() : *described.steps().rbegin();
    if (!on_one_line(point, before) && !on_one_line(point, described.sink()))
      *described.add_steps() = std::move(point);
    library &= app.ownership().is_library(step.method);
  }
  described.set_library(library);
  if (NativeLibraries* libraries = app.libraries()) libraries->extend(flow.sink, described);
  return described;
}

}  // namespace tripod::extract
