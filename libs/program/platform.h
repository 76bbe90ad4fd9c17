// What is built in about Android's own classes.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "proto/framework.pb.h"

namespace tripod::program {

// Names are bare, as in java/lang/Object.
struct PlatformClass {
  std::string_view superclass;  // Empty for Object.
  std::vector<std::string_view> interfaces;
  std::string_view methods;  // Instance methods' names, joined by commas.

  std::vector<std::string_view> method_names() const;
};

std::optional<PlatformClass> find_platform_class(std::string_view name);

const pb::Framework& framework();

}  // namespace tripod::program
