#include "base/settings.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <ranges>

#include "base/local_models.h"
#include "base/text.h"
#include "base/variables.h"
#include "base/yaml.h"

namespace tripod {
namespace embedded {
std::string_view default_settings();
}
namespace {

namespace fs = std::filesystem;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// An empty variable counts as unset.
std::optional<std::string> variable(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  if (found == environment.end() || found->second.empty()) return std::nullopt;
  return found->second;
}

std::optional<fs::path> home(const Environment& environment) {
  if (const auto path = variable(environment, "HOME")) return *path;
  const passwd* user = getpwuid(getuid());
  if (user == nullptr) return std::nullopt;
  return user->pw_dir;
}

// The XDG specification has a relative value ignored.
std::optional<fs::path> xdg_directory(const Environment& environment, const std::string& name,
                                      std::string_view under_home) {
  const auto set = variable(environment, name);
  if (set && set->starts_with('/')) return fs::path(*set) / "tripod";
  if (const auto base = home(environment)) return *base / under_home / "tripod";
  return std::nullopt;
}

std::optional<fs::path> config_file(const SettingsFlags& flags, const Environment& environment) {
  if (flags.config) return *flags.config;
  if (const auto named = variable(environment, "TRIPOD_CONFIG")) return *named;
  const auto directory = xdg_directory(environment, "XDG_CONFIG_HOME", ".config");
  std::error_code unreadable;
  if (!directory || !fs::exists(*directory / "tripod.yaml", unreadable)) return std::nullopt;
  return *directory / "tripod.yaml";
}

Result<> set_from_text(Message& message, const FieldDescriptor& field, const std::string& text) {
  if (!field.is_repeated()) return set_field(message, field, text);
  message.GetReflection()->ClearField(&message, &field);
  for (const auto item : std::views::split(text, ',')) {
    TRIPOD_TRY(set_field(message, field, std::string(item.begin(), item.end())));
  }
  return {};
}

Result<> read_environment(const Environment& environment, pb::Settings& settings) {
  for (const auto& [name, section, field] : variables_of(settings)) {
    const auto text = variable(environment, name);
    if (!text) continue;
    const Result<> set = set_from_text(*section, *field, *text);
    if (!set) return fail("{}: {}", name, set.error().message);
  }
  return {};
}

Result<> read_flags(const SettingsFlags& flags, pb::Settings& settings) {
  if (flags.data_dir && flags.data_dir->empty()) return fail("--data-dir is empty");
  if (flags.data_dir) settings.set_data_dir(*flags.data_dir);
  if (flags.spool) settings.set_spool(*flags.spool);
  if (flags.model_url) settings.mutable_model()->set_url(*flags.model_url);
  if (flags.model) settings.mutable_model()->set_name(to_utf8(*flags.model));
  if (flags.profile) {
    const auto* field = pb::ModelSettings::descriptor()->FindFieldByName("profile");
    TRIPOD_TRY(set_field(*settings.mutable_model(), *field, *flags.profile));
  }
  return {};
}

Result<> resolve_paths(const Environment& environment, const fs::path& base,
                       pb::Settings& settings) {
  pb::ClusterSettings& cluster = *settings.mutable_cluster();
  for (std::string* text :
       {settings.mutable_local_model()->mutable_directory(), settings.mutable_data_dir(),
        settings.mutable_spool(), settings.mutable_overrides(), cluster.mutable_key_file(),
        cluster.mutable_allowed_keys(), cluster.mutable_coordinator_key()}) {
    if (text->empty()) continue;
    if (text->starts_with('$')) {
      return fail("the path '{}' holds a variable, which is not expanded; write it out, or use ~/",
                  printable(*text));
    }
    const auto user = text->starts_with("~/") ? home(environment) : std::nullopt;
    std::error_code error;
    *text = fs::absolute(user ? *user / text->substr(2) : base / *text, error);
    if (error) return fail("cannot find the working directory: {}", error.message());
    if (to_utf8(*text) != *text) return fail("the path '{}' is not UTF-8", printable(*text));
  }
  return {};
}

// Lets `read` change the settings, and takes its relative paths from `base`.
template <class Read>
Result<> apply_source(const Environment& environment, const fs::path& base, pb::Settings& settings,
                      const Read& read) {
  pb::ModelSettings& model = *settings.mutable_model();
  const pb::ModelSettings before = model;
  model.clear_key();
  TRIPOD_TRY(read());
  for (std::string* url : {model.mutable_url(), model.mutable_embeddings_url()}) {
    while (url->ends_with('/')) url->pop_back();
  }
  const bool same_backend = before.url().empty() || before.url() == model.url();
  if (model.key().empty() && same_backend) model.set_key(before.key());
  return resolve_paths(environment, base, settings);
}

bool is_visible_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f; });
}

Result<> check_url(std::string_view kind, std::string_view url) {
  if (url.empty()) return {};
  const bool is_http = url.starts_with("http://") || url.starts_with("https://");
  const std::string_view rest = is_http ? url.substr(url.find("//") + 2) : url;
  // Jobs keep their URL and errors quote it, so it may carry no secret.
  if (rest.substr(0, rest.find('/')).find('@') != std::string_view::npos ||
      rest.find_first_of("?#") != std::string_view::npos) {
    return fail("the {} URL may hold no user name, password or query; use TRIPOD_MODEL_KEY", kind);
  }
  if (!is_http || !is_visible_ascii(url) || url.ends_with("/chat/completions") ||
      url.ends_with("/embeddings")) {
    return fail("the {} URL '{}' should be a base such as http://127.0.0.1:8080/v1", kind,
                printable(url));
  }
  return {};
}

// The local model is the one named, or else the one that `tripod model` has chosen. It serves only
// if no source names another backend.
Result<> choose_local_model(const SettingsFlags& flags, pb::Settings& settings) {
  std::string& folder = *settings.mutable_local_model()->mutable_directory();
  if (folder.empty()) folder = fs::path(settings.data_dir()) / "models";
  pb::ModelSettings& model = *settings.mutable_model();
  if (model.url() == kLocalUrl || (model.url().empty() && !flags.model_url)) {
    const std::string name = model.name().empty() ? chosen_model(folder) : model.name();
    const bool is_chosen = model.name().empty() && !name.empty();
    if (model.url() == kLocalUrl || is_chosen || (!name.empty() && find_model(folder, name))) {
      model.set_url(std::string(kLocalUrl));
      model.set_name(name);
      model.clear_key();
    }
  }
  if (flags.model && model.url().empty()) {
    return fail(
        "--model needs a backend: give --model-url too, such as http://127.0.0.1:8080/v1, or a "
        "name from 'tripod model list'");
  }
  return {};
}

Result<> check_spending(const pb::ModelSettings& model) {
  constexpr double kDearest = 1e9;
  for (const double price :
       {model.prompt_price(), model.cached_prompt_price(), model.completion_price()}) {
    if (price < 0 || price > kDearest || std::isnan(price)) {
      return fail("a model's price is {}, but must be from 0 to {}", price, kDearest);
    }
  }
  if (model.has_prompt_price() != model.has_completion_price() ||
      (model.has_cached_prompt_price() && !model.has_prompt_price())) {
    return fail("a cost needs both model.prompt_price and model.completion_price");
  }
  if (model.daily_tokens() == 0) {
    return fail(
        "model.daily_tokens is 0, which would allow no call; give the most to use in a day");
  }
  if (model.fresh() && model.replay())
    return fail("model.fresh and model.replay exclude each other");
  return {};
}

Result<> check_backend(const pb::ModelSettings& model) {
  if (!is_visible_ascii(model.key())) {
    return fail("model.key holds a space, a line break or a character that is not ASCII");
  }
  if (model.url() != kLocalUrl) TRIPOD_TRY(check_url("model", model.url()));
  return check_url("embeddings", model.embeddings_url());
}

Result<> check_ranges(const pb::Settings& settings) {
  struct Range {
    std::string_view key;
    std::uint32_t value, least, most;
  };
  constexpr std::uint32_t kMany = 1'000'000'000;
  constexpr std::uint32_t kWeek = 7 * 24 * 3600;
  const auto& model = settings.model();
  const auto& extractor = settings.extractor();
  const auto& daemon = settings.daemon();
  const auto ranges = std::to_array<Range>({
      {"model.timeout_seconds", model.timeout_seconds(), 1, kWeek},
      {"model.context_tokens", model.context_tokens(), 256, kMany},
      {"model.max_reply_tokens", model.max_reply_tokens(), 1, model.context_tokens() - 1},
      {"model.threads", model.threads(), 1, 256},
      {"model.max_turns", model.max_turns(), 1, 1000},
      {"model.max_revisions", model.max_revisions(), 0, 100},
      {"model.parallel_requests", model.parallel_requests(), 1, 1024},
      {"local_model.slots", settings.local_model().slots(), 1, 256},
      {"local_model.start_seconds", settings.local_model().start_seconds(), 1, kWeek},
      {"local_model.idle_seconds", settings.local_model().idle_seconds(), 1, kMany},
      {"extractor.memory_mib", extractor.memory_mib(), 1, kMany},
      {"extractor.timeout_seconds", extractor.timeout_seconds(), 1, kWeek},
      {"extractor.loaded_samples", extractor.loaded_samples(), 1, 256},
      {"daemon.parallel_samples", daemon.parallel_samples(), 0, 256},
      {"daemon.max_attempts", daemon.max_attempts(), 1, 100},
      {"daemon.lease_seconds", daemon.lease_seconds(), 1, kWeek},
      {"daemon.task_seconds", daemon.task_seconds(), 1, kWeek},
  });
  for (const auto& [key, value, least, most] : ranges) {
    if (value < least || value > most) {
      return fail("{} is {}, but must be from {} to {}", key, value, least, most);
    }
  }
  return {};
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view line = *entry;
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos) {
      environment.emplace(line.substr(0, equals), line.substr(equals + 1));
    }
  }
  return environment;
}

std::vector<std::string> environment_for_children() {
  std::vector<std::string> lines;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(kVariablePrefix)) lines.emplace_back(*entry);
  }
  return lines;
}

pb::Settings default_settings() {
  const std::string_view packed = embedded::default_settings();
  pb::Settings settings;
  settings.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  return settings;
}

Result<pb::Settings> load_settings(const SettingsFlags& flags, const Environment& environment) {
  pb::Settings settings = default_settings();
  if (const auto file = config_file(flags, environment)) {
    TRIPOD_TRY(apply_source(environment, file->parent_path(), settings,
                            [&] { return read_yaml_file(*file, settings); }));
  }
  TRIPOD_TRY(apply_source(environment, {}, settings,
                          [&] { return read_environment(environment, settings); }));
  TRIPOD_TRY(apply_source(environment, {}, settings, [&] { return read_flags(flags, settings); }));

  if (settings.model().url().empty()) settings.mutable_model()->clear_key();
  if (settings.data_dir().empty()) {
    const auto directory = xdg_directory(environment, "XDG_DATA_HOME", ".local/share");
    if (!directory) return fail("there is no home directory to keep data in; give --data-dir");
    settings.set_data_dir(*directory);
  }
  std::error_code unreadable;
  if (!settings.overrides().empty() && !fs::is_directory(settings.overrides(), unreadable)) {
    return fail("overrides: {} is not a directory", printable(settings.overrides()));
  }
  TRIPOD_TRY(choose_local_model(flags, settings));
  TRIPOD_TRY(check_backend(settings.model()));
  TRIPOD_TRY(check_spending(settings.model()));
  TRIPOD_TRY(check_ranges(settings));
  return settings;
}

}  // namespace tripod
