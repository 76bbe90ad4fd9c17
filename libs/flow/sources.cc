#include "flow/sources.h"

#include <algorithm>
#include <set>

#include "base/split.h"

namespace tripod::flow {
namespace {

// The capabilities that one call is a source of, where that depends on a constant or on the app.
std::vector<std::string> capabilities_at(const FlowInputs& inputs, const Place& call,
                                         std::string_view written) {
  Constants& constants = inputs.constants;
  const auto [capability, condition] = split_once(written, " if ");
  if (capability == "uri") {
    std::vector<std::string> all;
    for (const Constant& uri : constants.of(call, 1)) {
      std::ranges::move(inputs.capabilities_of_uri(uri), std::back_inserter(all));
    }
    return all;
  }
  bool holds = condition.empty();
  if (capability == "password.field") {
    holds = std::ranges::any_of(constants.of(call, 0), [&](const Constant& id) {
      return std::ranges::any_of(inputs.password_ids, [&](std::uint32_t known) {
        return std::to_string(known) == id.value;
      });
    });
  } else if (condition.find('.') != std::string_view::npos) {
    holds = static_cast<bool>(constants.hierarchy().find_java(condition));
  } else if (!holds) {
    holds = std::ranges::count(constants.of(call, call.operand_count() - 1), condition,
                               &Constant::value) > 0;
  }
  return std::vector<std::string>(holds ? 1 : 0, std::string(capability));
}

}  // namespace

std::vector<Source> find_sources(const FlowInputs& inputs, const Models& models,
                                 const std::function<bool(std::string_view)>& wanted) {
  Constants& constants = inputs.constants;
  const program::Program& program = constants.hierarchy().program();
  std::vector<Source> sources;
  const auto live = [&](program::Site site) {
    return inputs.graph.is_rooted(site.method) ? place_of(constants.bodies(), site) : std::nullopt;
  };
  for (const SourceModel& model : models.sources()) {
    const std::string& written = model.written->source();
    if (written != "uri" && !wanted(split_once(written, " if ").first)) continue;
    if (written == "password.field" && inputs.password_ids.empty()) continue;
    for (const program::Site site : program.sites(model.method)) {
      const auto call = live(site);
      if (!call || !call->is_call()) continue;
      for (std::string& capability : capabilities_at(inputs, *call, written)) {
        if (wanted(capability)) sources.push_back({std::move(capability), *call, model.into});
      }
    }
  }
  for (const ReflectiveCall& reflective : inputs.reflection.calls) {
    for (const pb::FlowModel& model : flow_models().models()) {
      const auto names_it = [&](const std::string& api) {
        return reflective.is(api, constants.hierarchy());
      };
      if (!wanted(model.source()) || !model.moves().empty() ||
          std::ranges::none_of(model.methods(), names_it))
        continue;
      if (const auto call = live(reflective.site)) sources.push_back({model.source(), *call});
    }
  }
  for (const pb::FieldSource& model : flow_models().field_sources()) {
    for (const std::string& name : model.fields()) {
      for (const FieldId field : constants.apis().fields(name)) {
        for (const program::Site site : program.sites(field)) {
          const auto read = wanted(model.source()) ? live(site) : std::nullopt;
          if (read && read->instruction().writes_a()) sources.push_back({model.source(), *read});
        }
      }
    }
  }
  for (const pb::ParameterSource& model : flow_models().parameter_sources()) {
    for (const std::string& name : model.methods()) {
      for (const MethodId method : constants.apis().overrides(name)) {
        const Values* values = wanted(model.source()) && inputs.graph.is_rooted(method)
                                   ? constants.bodies().of(method)
                                   : nullptr;
        if (values == nullptr || model.parameter() + 1 >= values->parameter_count()) continue;
        sources.push_back(
            {model.source(), {method, values, values->parameter(model.parameter() + 1)}});
      }
    }
  }
  for (const MethodId method : inputs.graph.entries().bridges()) {
    const Values* values = wanted("web.bridge") && inputs.graph.is_rooted(method)
                               ? constants.bodies().of(method)
                               : nullptr;
    for (std::uint32_t slot = 1; values != nullptr && slot < values->parameter_count(); ++slot)
      sources.push_back({"web.bridge", {method, values, values->parameter(slot)}});
  }
  // A parameter comes after the calls in its method, which make the better citation.
  const auto key = [&](const Source& source) {
    return std::tuple(constants.ownership().is_library(source.place.method), source.place.method,
                      source.place.index, std::string_view(source.capability));
  };
  std::ranges::stable_sort(sources, {}, key);
  sources.erase(std::ranges::unique(sources, {}, key).begin(), sources.end());
  return sources;
}

}  // namespace tripod::flow
