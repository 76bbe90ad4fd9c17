#include "client/command_line.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/lower_case.h"
#include "base/nearest.h"
#include "base/process.h"
#include "base/split.h"
#include "base/variables.h"
#include "bus/launch.h"
#include "client/cited_code.h"
#include "client/session.h"

namespace tripod::client {
namespace {

// CLI11 would take a word such as [2026] for a list, and split it. Behind this mark, it does not.
constexpr char kVerbatim = '\x01';

// What other programs have options for, and how it is done here.
constexpr auto kNoSuchOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"-o", "to write a file, use '> FILE'"},
    {"--out", "to write a file, use '> FILE'"},
    {"--overrides", "set TRIPOD_OVERRIDES"},
    {"--rules", "put them under rules/ in a folder, and set TRIPOD_OVERRIDES to that"},
    {"--password", "set TRIPOD_FEEDS_PASSWORDS"},
    {"--key", "set TRIPOD_MODEL_KEY"},
    {"--api-key", "set TRIPOD_MODEL_KEY"},
});

// Last first, as CLI11 wants them.
std::vector<std::string> arguments(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) {
    std::string& word = reversed.emplace_back(argv[i]);
    if (word.starts_with('[') || word.starts_with(kVerbatim)) word.insert(0, 1, kVerbatim);
  }
  // `tripod help scan` is `tripod scan --help`.
  if (!reversed.empty() && reversed.back() == "help") {
    reversed.pop_back();
    reversed.insert(reversed.begin(), "--help");
  }
  if (reversed.size() == 1 && reversed[0] == "version") return {"--version"};
  return reversed;
}

// Where the help says SHA256, a sample's file will do as well.
std::string hash_if_file(const std::string& word) {
  std::error_code absent;
  if (is_hex(lower_case(word)) || !std::filesystem::is_regular_file(word, absent)) return word;
  const Result<Buffer> file =
      open_file(word, O_RDONLY).and_then([](const UniqueFd& fd) { return Buffer::map(fd.get()); });
  return file ? sha256(file->bytes()) : word;
}

void take(const Option& option, std::string word) {
  if (word.starts_with(kVerbatim)) word.erase(0, 1);
  if (option.name.ends_with("SHA256")) word = hash_if_file(word);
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
    app_.footer(fmt::format(
        "Start with 'tripod scan app.apk'. Each command has its own --help.\n{}", kExitStatuses));
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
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
      return refuse(explain(error));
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
    for (const std::string& warning : misspelt_variables()) Output::note(warning);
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
  // A word that fits nowhere is the likelier cause of whatever else is wrong.
  std::string explain(const CLI::ParseError& error) const {
    const std::vector<std::string> stray = app_.remaining(true);
    const auto flag = std::ranges::find_if(
        stray, [](const std::string& word) { return word.starts_with('-') && word != "--"; });
    std::vector<std::string> known;
    if (flag != stray.end()) {
      for (const CLI::Option* option : named_->get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      const std::string_view name = split_once(*flag, "=").first;
      return fmt::format("'{}' is not an option{}", name, advice_on_option(name, known));
    }
    if (action_) return error.what();
    for (const CLI::App* command : named_->get_subcommands({}))
      known.push_back(command->get_name());
    if (stray.empty()) return fmt::format("name one of {}", fmt::join(known, ", "));
    const std::string meant = nearest(stray[0], known);
    const bool is_app = named_ == &app_ && access(stray[0].c_str(), F_OK) == 0;
    return fmt::format("'{}' is not a command{}", stray[0],
                       is_app ? " (to analyse it, put 'scan' before it)" : did_you_mean(meant));
  }

  std::string advice_on_option(std::string_view name, const std::vector<std::string>& known) const {
    const std::string meant = nearest(name, known);
    if (!meant.empty()) return did_you_mean(meant);
    for (const auto& [start, advice] : kNoSuchOptions) {
      if (name.starts_with(start)) return fmt::format(" ({})", advice);
    }
    const std::string format = nearest(name, formats_);
    return did_you_mean(format.empty() ? "" : "--format " + format);
  }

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
    CLI::App& app = *parent.add_subcommand(command.name, command.help)->group(command.group);
    app.footer(kExitStatuses);
    app.preparse_callback([this, &app, &command](std::size_t /*words_left*/) {
      if (!command.declare) hand_to_tools();
      named_ = &app;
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
    setenv(bus::kBlasThreads, "1", /*replace=*/0);
    execv(program.c_str(), argv_);
    Output::note(fail_errno("cannot run " + program.native()).value().message);
    _exit(kExitError);
  }

  char** argv_;
  CLI::App app_{kDescription, "tripod"};
  SharedOptions shared_;
  std::deque<Options> options_;
  // Of the innermost command that was named.
  const CLI::App* named_ = &app_;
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
      .text("--profile", flags.profile, "NAME",
            "standard; deep adds the gauntlet; paper is Malaika's")
      .one_of({"standard", "deep", "paper"});
  options
      .text("--fail-on", fail_on, "LABEL",
            "Exit with 1 at or above unknown, suspicious or malicious")
      .one_of({"benign", "unknown", "suspicious", "malicious"});
  options.flag("-v,--verbose", verbose, "Print every finding and list of a report in full");
}

int run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  fill_standard_descriptors();
  return CommandLine(commands, argv).run(argc);
}

}  // namespace tripod::client
