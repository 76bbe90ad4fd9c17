// The two ways to write a class's name.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tripod {

// pkg.Class for Lpkg/Class; and any other text with dots for its slashes.
inline std::string java_name(std::string_view descriptor) {
  const bool is_class = descriptor.starts_with('L') && descriptor.ends_with(';');
  std::string name(is_class ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
  std::ranges::replace(name, '/', '.');
  return name;
}

// Lpkg/Class; for pkg.Class
inline std::string descriptor_of(std::string_view name) {
  std::string descriptor = "L" + std::string(name) + ";";
  std::ranges::replace(descriptor, '.', '/');
  return descriptor;
}

// Lpkg/Outer for that class, for its inner classes, and for their methods.
inline std::string_view outer_class(std::string_view name) {
  return name.substr(0, name.find_first_of("$;"));
}

}  // namespace tripod
