// The Java classes that a framework's scripts can call.
#pragma once

#include "extract/frameworks/detect.h"
#include "program/entry_points.h"

namespace tripod::extract {

struct Bridge {
  program::TypeId type;
  std::string name;                        // Raw, as are the next two.
  std::vector<std::string> aliases;        // Other strings by which a script may name it.
  std::vector<std::string> actions;        // The names of what it offers.
  std::vector<program::MethodId> entries;  // The methods that the framework calls for a script.
  bool is_plugin = true;                   // The framework makes its instance.
  bool library = false;                    // It comes with the framework.
  bool is_root = true;                     // Only the framework shows that it is used.
};

// Needs no call graph, since that starts at their entries.
std::vector<Bridge> find_bridges(LoadedApp& app, const Framework& framework);

struct Frameworks {
  std::vector<Framework> found;
  std::vector<std::vector<Bridge>> bridges;  // Of each.
};

// Where scripts enter the app's Dalvik code.
std::vector<program::Root> roots_of(const Frameworks& frameworks);

}  // namespace tripod::extract
