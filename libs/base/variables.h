// The TRIPOD_* variables that stand for settings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"

namespace tripod {

constexpr std::string_view kVariablePrefix = "TRIPOD_";

struct Variable {
  std::string name;
  google::protobuf::Message* section;  // Holds the field.
  const google::protobuf::FieldDescriptor* field;
};

// One for each key of `settings` that has one. They point into `settings`.
std::vector<Variable> variables_of(pb::Settings& settings);

// A warning for each variable that is nearly a setting's. Others pass in silence, since scripts and
// Kubernetes make names with the same prefix.
std::vector<std::string> misspelt_variables(const Environment& environment = current_environment());

}  // namespace tripod
