#include "base/variables.h"

#include <algorithm>

#include "base/nearest.h"
#include "base/text.h"

namespace tripod {
namespace {

void add_variables(std::string_view prefix, google::protobuf::Message& section,
                   std::vector<Variable>& variables) {
  const auto& type = *section.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = type.field(i);
    std::string name = std::string(prefix) + field->name();
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
    if (field->message_type() == nullptr) {
      variables.push_back({std::move(name), &section, field});
    } else if (!field->is_repeated()) {
      add_variables(name + "_", *section.GetReflection()->MutableMessage(&section, field),
                    variables);
    }
  }
}

}  // namespace

std::vector<Variable> variables_of(pb::Settings& settings) {
  // TRIPOD_MODEL stands for --model, as the other flags' variables do.
  std::vector<Variable> variables = {{"TRIPOD_MODEL", settings.mutable_model(),
                                      pb::ModelSettings::descriptor()->FindFieldByName("name")}};
  add_variables(kVariablePrefix, settings, variables);
  return variables;
}

std::vector<std::string> misspelt_variables(const Environment& environment) {
  // Without the prefix, which would make any two names look near.
  std::vector<std::string> known = {"CONFIG"};
  pb::Settings settings;
  for (const Variable& variable : variables_of(settings)) {
    known.push_back(variable.name.substr(kVariablePrefix.size()));
  }
  std::vector<std::string> warnings;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with(kVariablePrefix) || value.empty()) continue;
    const std::string typed = name.substr(kVariablePrefix.size());
    if (std::ranges::count(known, typed) != 0) continue;
    if (const std::string meant = nearest(typed, known); !meant.empty()) {
      warnings.push_back(fmt::format("{} is no setting, and is ignored{}", printable(name),
                                     did_you_mean(std::string(kVariablePrefix) + meant)));
    }
  }
  return warnings;
}

}  // namespace tripod
