// The options that `tripod` and `tripod-tools` share.
#pragma once

#include <CLI/CLI.hpp>

#include "base/settings.h"

namespace tripod::client {

inline constexpr const char* kSharedOptions = "Shared options";

template <class Text>
CLI::Option* add_shared_option(CLI::App& app, const char* name, Text& value, const char* type,
                               const char* help) {
  // Left to itself, CLI11 reads an empty value into an optional as no value.
  const auto set = [&value](const std::string& text) { value = text; };
  return app.add_option_function<std::string>(name, set, help)
      ->type_name(type)
      ->group(kSharedOptions);
}

inline void add_settings_options(CLI::App& app, SettingsFlags& flags, std::string& format) {
  add_shared_option(app, "--format", format, "FORMAT", "text, or json: one object a line")
      ->check(CLI::IsMember({"text", "json"}).description(""));
  add_shared_option(app, "--data-dir", flags.data_dir, "DIR", "Where samples and reports are kept");
  add_shared_option(app, "--config", flags.config, "FILE", "A YAML file of settings");
  add_shared_option(app, "--model-url", flags.model_url, "URL",
                    "A backend, ending in /v1; '' for rules only");
  add_shared_option(app, "--model", flags.model, "NAME", "The model's name at that backend");
}

inline CLI::Option* add_list(CLI::App& app, const char* name, std::vector<std::string>& values,
                             const char* help) {
  return app.add_option(name, values, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->type_name("");
}

// The commands that `tripod` hands to `tripod-tools`, whose libraries would slow every start.
inline constexpr const char* kKnowledgeHelp = "Import, update and search MITRE ATT&CK";
inline constexpr const char* kRulesHelp = "Check and test your own rules";
inline constexpr const char* kEvalHelp = "Score the verdicts on labelled samples";

}  // namespace tripod::client
