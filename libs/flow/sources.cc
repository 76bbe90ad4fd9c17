#include "flow/sources.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/split.h"

namespace tripod::flow {
namespace {

// The fields that code, rather than a layout, sets up for a password: the places that make them.
std::set<Point> find_password_fields(const FlowInputs& inputs) {
  constexpr int kClassAndVariation = 0xfff;
  constexpr std::array kPasswordTypes = {0x81, 0x91, 0xe1, 0x12};
  Constants& constants = inputs.constants;
  const auto is_for_password = [&](const Constant& type) {
    const auto bits = std::strtol(type.value.c_str(), nullptr, 10) & kClassAndVariation;
    return type.kind == Constant::Kind::kNumber && std::ranges::count(kPasswordTypes, bits) > 0;
  };
  std::set<Point> fields;
  for (const MethodId setter :
       constants.apis().methods("Landroid/widget/TextView;->setInputType")) {
    for (const program::Site site : constants.hierarchy().program().sites(setter)) {
      if (constants.ownership().is_library(site.method)) continue;
      const auto call = place_of(constants.bodies(), site);
      if (!call || std::ranges::none_of(constants.of(*call, 1), is_for_password)) continue;
      Trace trace = constants.trace_from(site.method);
      for (const Place& made : trace.origins(*call, 0)) fields.insert({made.method, made.index});
    }
  }
  return fields;
}

bool reads_password(const FlowInputs& inputs, const std::set<Point>& fields, const Place& call) {
  Trace trace = inputs.constants.trace_from(call.method);
  const auto is_set_up = [&](const Place& made) {
    return fields.contains({made.method, made.index});
  };
  const auto is_in_layout = [&](const Constant& id) {
    return std::ranges::any_of(inputs.password_ids, [&](std::uint32_t known) {
      return std::to_string(known) == id.value;
    });
  };
  return std::ranges::any_of(inputs.constants.of(call, 0), is_in_layout) ||
         (!fields.empty() && std::ranges::any_of(trace.origins(call, 0), is_set_up));
}

// Whether the app has one of the classes or capabilities in a condition such as "a.B or c.d".
bool has_one_of(const FlowInputs& inputs, std::string_view condition) {
  return std::ranges::any_of(split(condition, ' '), [&](std::string_view word) {
    const auto is_it = [&](const auto& use) { return use.second == word; };
    return word != "or" && (inputs.constants.hierarchy().find_java(word) ||
                            std::ranges::any_of(inputs.capabilities, is_it));
  });
}

std::vector<std::string> capabilities_of(const FlowInputs& inputs, std::span<const Constant> uris) {
  std::vector<std::string> all;
  for (const Constant& uri : uris)
    std::ranges::move(inputs.capabilities_of_uri(uri), std::back_inserter(all));
  return all;
}

// The capabilities that one call is a source of, where that depends on a constant or on the app.
std::vector<std::string> capabilities_at(const FlowInputs& inputs, const Place& call,
                                         std::string_view written) {
  Constants& constants = inputs.constants;
  const auto [capability, condition] = split_once(written, " if ");
  if (capability == "uri") {
    const program::Program& program = constants.hierarchy().program();
    const auto types = program.parameters(program.method(call.called()).proto);
    const auto uri = std::ranges::find(types, program.find_type("Landroid/net/Uri;"));
    return capabilities_of(inputs,
                           constants.of(call, uri == types.end() ? 1 : uri - types.begin() + 1));
  }
  const bool holds = condition.empty() || condition.find('.') != std::string_view::npos ||
                     std::ranges::any_of(constants.of(call, call.operand_count() - 1),
                                         [&, end = condition](const Constant& last) {
                                           return last.value.ends_with(end);
                                         });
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
  const std::set<Point> password_fields = find_password_fields(inputs);
  for (const SourceModel& model : models.sources()) {
    const std::string& written = model.written->source();
    const auto [named, condition] = split_once(written, " if ");
    if (written != "uri" && !wanted(named)) continue;
    if (condition.find('.') != std::string_view::npos && !has_one_of(inputs, condition)) continue;
    const bool is_password = written == "password.field";
    if (is_password && inputs.password_ids.empty() && password_fields.empty()) continue;
    for (const program::Site site : program.sites(model.method)) {
      const auto call = live(site);
      if (!call || !call->is_call()) continue;
      if (is_password && !reads_password(inputs, password_fields, *call)) continue;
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
      const bool by_uri = model.source() == "uri";
      if (model.source().empty() || !model.moves().empty() ||
          std::ranges::none_of(model.methods(), names_it))
        continue;
      const auto call = live(reflective.site);
      if (!call) continue;
      std::vector<std::string> given = {model.source()};
      if (const auto arguments = constants.elements_of(*call, 2); by_uri && !arguments.empty())
        given = capabilities_of(inputs, arguments[0]);
      for (std::string& capability : given) {
        if (wanted(capability)) sources.push_back({std::move(capability), *call});
      }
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
