// Settings: the built-in defaults, then a YAML file, then TRIPOD_* variables, then flags.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "proto/settings.pb.h"

namespace tripod {

struct SettingsFlags {
  std::optional<std::string> config;
  std::optional<std::string> data_dir;
  std::optional<std::string> spool;
  std::optional<std::string> model_url;  // Empty: rules only, whatever else is configured.
  std::optional<std::string> model;
  std::optional<std::string> profile;
};

using Environment = std::map<std::string, std::string>;

Environment current_environment();

// NAME=value lines for a program that is handed its settings: ours without TRIPOD_*, so that a key
// reaches no process that does not need it.
std::vector<std::string> environment_for_children();

// configs/tripod.yaml. Its data_dir is empty.
pb::Settings default_settings();

// Validated, with absolute paths. A key belongs to the URL that was in force where the key was set,
// or failing that to the next one set, and is dropped if a later source names another.
Result<pb::Settings> load_settings(const SettingsFlags& flags,
                                   const Environment& environment = current_environment());

}  // namespace tripod
