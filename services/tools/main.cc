// tripod-tools: the commands that `tripod` hands on, with its arguments as they were typed.
#include <fmt/format.h>

#include "client/options.h"
#include "tools/eval.h"
#include "tools/knowledge.h"
#include "tools/rules.h"

namespace tripod::tools {
namespace {

using client::add_list;

class CommandLine {
 public:
  CommandLine() {
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app_.require_subcommand(1);
    client::add_settings_options(app_, flags_, format_);
    add_knowledge();
    add_rules();
    add_eval();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      client::Output::note(fmt::format("{}; see '{} --help'", error.what(), chosen().second));
      return client::kExitError;
    }
    client::Output output({.json = format_ == "json"});
    const Result<> done = load_settings(flags_).and_then([&](const pb::Settings& settings) {
      return commands_.at(chosen().first)({settings, output});
    });
    if (!done) output.error(done.error().message);
    return output.exit_status();
  }

 private:
  using Command = std::function<Result<>(const Context&)>;

  // The innermost command, and the words that name it.
  std::pair<const CLI::App*, std::string> chosen() const {
    const CLI::App* app = &app_;
    std::string words = app->get_name();
    while (!app->get_subcommands().empty()) {
      app = app->get_subcommands()[0];
      words += ' ' + app->get_name();
    }
    return {app, words};
  }

  CLI::App& add_command(CLI::App& parent, const char* name, const char* help, Command command) {
    CLI::App& app = *parent.add_subcommand(name, help);
    app.require_subcommand(command ? 0 : 1, 1);
    client::add_settings_options(app, flags_, format_);
    commands_[&app] = std::move(command);
    return app;
  }

  void add_knowledge() {
    constexpr const char* kBundle = "ATT&CK Mobile as a STIX 2.0 or 2.1 bundle";
    CLI::App& app = add_command(app_, "knowledge", client::kKnowledgeHelp, knowledge_status);
    add_command(app, "status", "Say which ATT&CK is in use", knowledge_status);

    CLI::App& importing = add_command(app, "import", "Use a bundle from a file", [this](auto& c) {
      return import_knowledge(c, path_, version_);
    });
    importing.add_option("FILE", path_, kBundle)->type_name("")->required();
    CLI::App& updating =
        add_command(app, "update", "Download the newest bundle, and use it",
                    [this](auto& c) { return update_knowledge(c, url_, version_); });
    updating.add_option("URL,--url", url_, "Instead of " + url_)->type_name("");
    for (CLI::App* command : {&importing, &updating}) {
      command->add_option("--attack-version", version_, "The version that reports should name");
    }
    add_command(app, "reset", "Go back to the built-in catalogue", reset_knowledge);

    CLI::App& searching = add_command(
        app, "search", "Print the ten techniques that fit best",
        [this](auto& c) { return search_knowledge(c, fmt::format("{}", fmt::join(words_, " "))); });
    add_list(searching, "TEXT", words_, "A behaviour, API names, or a technique's id")->required();
    add_command(app, "benchmark", "Measure retrieval on a bundle's procedure examples",
                [this](auto& c) { return benchmark_knowledge(c, path_); })
        .add_option("FILE", path_, kBundle)
        ->type_name("")
        ->required();
  }

  void add_rules() {
    CLI::App& app = add_command(app_, "rules", client::kRulesHelp, nullptr);
    for (CLI::App* command :
         {&add_command(app, "lint", "Name every rule that has a mistake",
                       [this](auto& c) { return lint_rules(c, path_); }),
          &add_command(app, "test", "Run each rule on its matching apps and near misses",
                       [this](auto& c) { return test_rules(c, path_); })}) {
      command
          ->add_option("FOLDER", path_,
                       "Rules, or overrides that hold some; by default the setting")
          ->type_name("");
    }
  }

  void add_eval() {
    CLI::App& app = add_command(app_, "eval", client::kEvalHelp,
                                [this](auto& c) { return evaluate(c, eval_); });
    add_list(app, "PATH", eval_.paths,
             "Apps and directories; by default the files that a TSV names");
    add_list(app, "--labels", eval_.labels, "A MalEval JSON file or a TSV; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->required();
    app.add_option("--runs", eval_.runs, "Analyse everything this many times")
        ->check(CLI::Range(1, 100));
    app.add_flag("--hide-indicators", eval_.hide_indicators,
                 "Keep the lists of indicators from the model");
    app.add_flag("--skip-missing", eval_.skip_missing, "Leave out labels whose file is not there");
    CLI::Option* prompt =
        app.add_option("--prompt-price", eval_.prompt_price, "Of a million tokens");
    CLI::Option* reply = app.add_option("--completion-price", eval_.completion_price, "Likewise");
    prompt->needs(reply)->check(CLI::Range(0.0, 1e9).description(""));
    reply->needs(prompt)->check(CLI::Range(0.0, 1e9).description(""));
    app.add_option("--resamples", eval_.bootstrap.resamples, "For the intervals; by default 1000")
        ->check(CLI::Range(100, 100'000));
    app.add_option("--seed", eval_.bootstrap.seed, "For the intervals; by default 1");
  }

  CLI::App app_{"", "tripod"};
  std::map<const CLI::App*, Command> commands_;
  SettingsFlags flags_;
  std::string format_;
  std::string path_;
  std::string url_ = kMobileBundleUrl;
  std::string version_;
  std::vector<std::string> words_;
  EvalRequest eval_;
};

}  // namespace
}  // namespace tripod::tools

int main(int argc, char** argv) { return tripod::tools::CommandLine().run(argc, argv); }
