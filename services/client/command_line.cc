#include "client/command_line.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/process.h"
#include "client/cited_code.h"
#include "client/session.h"

namespace tripod::client {
namespace {

// CLI11 would take a word such as [2026] for a list, and split it. Behind this mark, it does not.
constexpr char kVerbatim = '\x01';

// Last first, as CLI11 wants them.
std::vector<std::string> arguments(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) {
    std::string& word = reversed.emplace_back(argv[i]);
    if (word.starts_with('[') || word.starts_with(kVerbatim)) word.insert(0, 1, kVerbatim);
  }
  return reversed;
}

void take(const Option& option, std::string word) {
  if (word.starts_with(kVerbatim)) word.erase(0, 1);
  const bool offered = option.choices.empty() || std::ranges::count(option.choices, word) != 0;
  const Result<> taken = offered
                             ? option.take(word)
                             : fail("'{}' is not one of {}", word, fmt::join(option.choices, ", "));
  if (!taken) throw CLI::ValidationError(option.name, taken.error().message);
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
  if (option.is_flag) {
    return app.add_flag_callback(option.name, [&option] { take(option, ""); }, option.help);
  }
  const bool named = option.name.starts_with('-');
  const auto take_all = [&option](const CLI::results_t& words) {
    for (const std::string& word : words) take(option, word);
    return true;
  };
  CLI::Option* added = app.add_option(option.name, take_all, option.help)
                           ->type_name(named ? option.type : "")
                           ->required(option.is_required);
  if (option.is_list) {
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (!named) added->expected(1, -1)->allow_extra_args();
  } else if (!option.is_single) {
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
  return added;
}

class CommandLine {
 public:
  CommandLine(const std::vector<Command>& commands, char** argv) : argv_(argv) {
    app_.set_version_flag("--version", fmt::format("tripod {}", bus::version()));
    app_.footer(kExitStatuses);
    app_.require_subcommand(0, 1);
    add_shared_options(app_, {});
    for (const Command& command : commands) add_command(app_, command);
  }

  int run(int argc) {
    try {
      app_.parse(arguments(argc, argv_));
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      return refuse(words_.size() > 1 || app_.remaining().empty()
                        ? error.what()
                        : fmt::format("'{}' is not a command or an option", app_.remaining()[0]));
    }
    if (!action_) {
      fmt::print(stderr, "{}", app_.help());
      return kExitError;
    }
    if (!shared_.format.empty() && std::ranges::count(formats_, shared_.format) == 0) {
      return refuse(fmt::format("--format: '{}' is not one of {}", shared_.format,
                                fmt::join(formats_, ", ")));
    }
    OutputOptions options{.json = shared_.format == "json", .verbose = shared_.verbose};
    pb::Verdict::Label_Parse(shared_.fail_on, &options.fail_on);
    options.document = render::find_format(shared_.format);
    Output output(options);
    const Result<> done = load_settings(shared_.flags).and_then([&](const pb::Settings& settings) {
      Session session(settings, output);
      output.fetch_code_with(cited_code(session));
      return action_(session);
    });
    if (!done) output.error(done.error().message);
    output.finish();
    return output.exit_status();
  }

 private:
  int refuse(std::string_view why) const {
    Output::note(fmt::format("{}; see '{} --help'", why, fmt::join(words_, " ")));
    return kExitError;
  }

  // Declared on each command too, so that they may stand anywhere and every help lists them.
  void add_shared_options(CLI::App& app, const std::vector<std::string>& formats) {
    Options& options = options_.emplace_back(shared_.flags);
    if (!formats.empty()) options.formats = formats;
    shared_.declare(options);
    for (const Option& option : options.all()) add_option(app, option)->group("Shared options");
  }

  void add_command(CLI::App& parent, const Command& command) {
    CLI::App& app = *parent.add_subcommand(command.name, command.help);
    app.preparse_callback([this, &app, &command](std::size_t /*words_left*/) {
      if (!command.declare) hand_to_tools();
      words_.push_back(command.name);
      Options& options = options_.emplace_back(shared_.flags);
      action_ = command.declare(options);
      formats_ = options.formats;
      for (const Option& option : options.all()) add_option(app, option);
      add_shared_options(app, formats_);
      app.require_subcommand(action_ ? 0 : 1, 1);
      for (const Command& inner : options.commands) add_command(app, inner);
    });
  }

  [[noreturn]] void hand_to_tools() const {
    const std::filesystem::path program = sibling_program("tripod-tools");
    execv(program.c_str(), argv_);
    Output::note(fail_errno("cannot run " + program.native()).value().message);
    _exit(kExitError);
  }

  char** argv_;
  CLI::App app_{kDescription, "tripod"};
  SharedOptions shared_;
  std::deque<Options> options_;
  // Of the innermost command that was named.
  std::vector<std::string> words_ = {"tripod"};
  std::vector<std::string> formats_;
  Action action_;
};

// If one of the three is closed, a lock or a sample would take its number and be printed into.
void fill_standard_descriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace

void SharedOptions::declare(Options& options) {
  options.text("--format", format, "FORMAT",
               fmt::format("{}; json is one object a line", fmt::join(options.formats, ", ")));
  options.text("--data-dir", flags.data_dir, "DIR", "Where samples and reports are kept");
  options.text("--config", flags.config, "FILE", "A YAML file of settings");
  options.text("--model-url", flags.model_url, "URL",
               "A backend, ending in /v1; '' for rules only");
  options.text("--model", flags.model, "NAME", "The model's name at that backend");
  options
      .text("--fail-on", fail_on, "LABEL",
            "Exit with 1 at or above unknown, suspicious or malicious")
      .one_of({"benign", "unknown", "suspicious", "malicious"});
  options.flag("-v,--verbose", verbose, "Print a benign app's report in full");
}

int run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  fill_standard_descriptors();
  return CommandLine(commands, argv).run(argc);
}

}  // namespace tripod::client
