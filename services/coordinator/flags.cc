#include "coordinator/flags.h"

#include <CLI/CLI.hpp>

#include "base/nearest.h"
#include "base/split.h"
#include "base/text.h"
#include "base/variables.h"
#include "bus/socket.h"

namespace tripod::coordinator {
namespace {

std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> stray = app.remaining();
  if (stray.empty()) return error.what();
  if (!stray[0].starts_with('-')) {
    return fmt::format("'{}' is not an option (commands and samples go to 'tripod')", stray[0]);
  }
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  const std::string_view name = split_once(stray[0], "=").first;
  return fmt::format("'{}' is not an option{}", name, did_you_mean(nearest(name, known)));
}

}  // namespace

std::optional<int> DaemonFlags::parse(int argc, char** argv) {
  const bool is_node = program_ == kNode;
  CLI::App app(is_node
                   ? "Runs workers on this host for a tripodd on another."
                   : "Analyses the samples that 'tripod' submits and those dropped into a spool.",
               is_node ? "tripod-node" : "tripodd");
  app.set_version_flag("--version", fmt::format("{} {}", app.get_name(), bus::version()));
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    app.add_option_function<std::string>(
           name, [&value](const auto& text) { value = text; }, help)
        ->type_name(type);
  };
  add("--config", shared_.config, "FILE", "A YAML file of settings");
  if (is_node) {
    add("--data-dir", shared_.data_dir, "DIR", "Where samples are kept while they are read");
    add("--join", variables_["TRIPOD_CLUSTER_JOIN"], "HOST:PORT", "Where tripodd listens");
    add("--coordinator-key", variables_["TRIPOD_CLUSTER_COORDINATOR_KEY"], "FILE",
        "tripodd's public key");
    add("--model-url", shared_.model_url, "URL", "The backend that TRIPOD_MODEL_KEY is for");
  } else {
    add("--data-dir", shared_.data_dir, "DIR", "Where samples and reports are kept");
    add("--spool", shared_.spool, "DIR", "A directory to take samples from");
    add("--model-url", shared_.model_url, "URL",
        "The backend for jobs that name none, ending in /v1");
    add("--model", shared_.model, "NAME", "The model's name at that backend");
    add("--listen", variables_["TRIPOD_CLUSTER_LISTEN"], "ADDRESS:PORT", "Where nodes may join");
    add("--allowed-keys", variables_["TRIPOD_CLUSTER_ALLOWED_KEYS"], "PATH",
        "The nodes' public keys: a file, or a directory of *.pub files");
    const auto serve_page = [this](const CLI::results_t& words) {
      variables_["TRIPOD_WEB_LISTEN"] = words[0].empty() ? "127.0.0.1:8470" : words[0];
      return true;
    };
    app.add_option("--web", serve_page, "Serve the web page, by default at 127.0.0.1:8470")
        ->expected(0, 1)
        ->type_name("[ADDRESS:PORT]");
  }
  add("--key-file", variables_["TRIPOD_CLUSTER_KEY_FILE"], "FILE",
      "This host's secret key, from 'tripod keygen'");
  add("--stages", variables_["TRIPOD_CLUSTER_STAGES"], "LIST",
      "The workers to run here: extractor,ranker,explorer,reviewer,summarizer or none");
  add("--slots", variables_["TRIPOD_DAEMON_PARALLEL_SAMPLES"], "N",
      "Samples to read at once; by default one for each core, up to 8");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "{0}: {1}; see '{0} --help'\n", app.get_name(),
               printable(explain(app, error)));
    return 2;
  }
  for (const std::string& warning : misspelt_variables()) {
    fmt::print(stderr, "{}: {}\n", app.get_name(), warning);
  }
  return std::nullopt;
}

Result<pb::Settings> DaemonFlags::load() const {
  Environment environment = current_environment();
  for (const auto& [name, value] : variables_) {
    if (!value.empty()) environment[name] = value;
  }
  return load_settings(shared_, environment);
}

}  // namespace tripod::coordinator
