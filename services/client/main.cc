// tripod: the command line.
#include <fcntl.h>
#include <unistd.h>

#include "base/process.h"
#include "client/allow.h"
#include "client/inspect.h"
#include "client/options.h"
#include "client/records.h"
#include "client/rescore.h"
#include "client/scan.h"

namespace tripod::client {
namespace {

// Last first, as CLI11 wants them. It would take a path such as [2026] for a list, and split it.
std::vector<std::string> arguments(int argc, char** argv) {
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) {
    std::string& word = reversed.emplace_back(argv[i]);
    if (word.starts_with('[') && word.ends_with(']') && access(argv[i], F_OK) == 0) {
      word.insert(0, "./");
    }
  }
  return reversed;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("tripod {}", bus::version()));
    app_.footer(
        "Exit status: 0 analysed, whatever the verdict; 1 the --fail-on label was reached; 2 an "
        "error.");
    app_.require_subcommand(0, 1);
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_shared_options(app_);
    add_scanning();
    add_records();
    add_rescore();
    add_allow();
    add_inspect();
  }

  int run(int argc, char** argv) {
    add_tool("knowledge", kKnowledgeHelp, argv);
    add_tool("rules", kRulesHelp, argv);
    add_tool("eval", kEvalHelp, argv);
    try {
      app_.parse(arguments(argc, argv));
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      Output::note(explain(error));
      return kExitError;
    }
    if (app_.get_subcommands().empty()) {
      fmt::print(stderr, "{}", app_.help());
      return kExitError;
    }
    OutputOptions options{.json = format_ == "json", .verbose = verbose_};
    pb::Verdict::Label_Parse(fail_on_, &options.fail_on);
    Output output(options);
    Result<pb::Settings> settings = load_settings(flags_);
    if (settings && app_.got_subcommand("inspect")) {
      settings->mutable_model()->clear_key();
      inspect_.json = options.json;
      return inspect(inspect_, *settings);
    }
    const Result<> done = settings.and_then([&](const pb::Settings& loaded) {
      Session session(loaded, output);
      return commands_.at(app_.get_subcommands()[0])(session);
    });
    if (!done) output.error(done.error().message);
    return output.exit_status();
  }

 private:
  using Command = std::function<Result<>(Session&)>;

  std::string explain(const CLI::ParseError& error) const {
    if (const auto chosen = app_.get_subcommands(); !chosen.empty()) {
      return fmt::format("{}; see 'tripod {} --help'", error.what(), chosen[0]->get_name());
    }
    const std::vector<std::string> unknown = app_.remaining();
    if (unknown.empty()) return fmt::format("{}; see 'tripod --help'", error.what());
    return fmt::format("'{}' is not a command or an option; see 'tripod --help'", unknown[0]);
  }

  // Declared on each subcommand too, so that they may stand anywhere and every help lists them.
  void add_shared_options(CLI::App& app) {
    add_settings_options(app, flags_, format_);
    add_shared_option(app, "--fail-on", fail_on_, "LABEL",
                      "Exit with 1 at or above unknown, suspicious or malicious")
        ->check(CLI::IsMember({"benign", "unknown", "suspicious", "malicious"}).description(""));
    app.add_flag("-v,--verbose", verbose_, "Print a benign app's report in full")
        ->group(kSharedOptions);
  }

  // As soon as the command is met, tripod-tools takes this process over.
  void add_tool(const char* name, const char* help, char** argv) {
    app_.add_subcommand(name, help)->preparse_callback([argv](std::size_t) {
      const std::filesystem::path program = sibling_program("tripod-tools");
      execv(program.c_str(), argv);
      Output::note(fail_errno("cannot run " + program.native()).value().message);
      _exit(kExitError);
    });
  }

  CLI::App& add_command(const char* name, const char* help, Command command) {
    CLI::App& app = *app_.add_subcommand(name, help);
    add_shared_options(app);
    commands_[&app] = std::move(command);
    return app;
  }

  Result<> submit(Session& session, ScanRequest::Then then) {
    scan_.rules_only = flags_.model_url && flags_.model_url->empty();
    scan_.then = then;
    return scan(session, scan_);
  }

  void add_scanning() {
    using Then = ScanRequest::Then;
    CLI::App& scanning = add_command("scan", "Analyse apps and print their reports",
                                     [this](Session& s) { return submit(s, Then::kPrintReports); });
    CLI::App& submitting = add_command("submit", "Queue apps for analysis", [this](Session& s) {
      return submit(s, wait_ ? Then::kPrintLines : Then::kReturn);
    });
    submitting.add_flag("--wait", wait_, "Wait, and print a line for each verdict");
    for (CLI::App* app : {&scanning, &submitting}) {
      add_list(*app, "PATH", scan_.paths, "Apps, directories and feed archives")->required();
      app->add_option("--batch", scan_.batch, "Name a bulk run, which yields to other jobs")
          ->type_name("NAME");
    }
  }

  void add_records() {
    constexpr const char* kHashes = "Samples, by their hash or its first few digits";
    CLI::App& showing = add_command("show", "Print stored reports",
                                    [this](Session& s) { return show(s, hashes_, revision_); });
    add_list(showing, "SHA256", hashes_, kHashes)->required();
    showing.add_option("--revision", revision_, "An earlier revision, from 1")->type_name("N");

    add_command("list", "Print a line for each stored report", list);

    CLI::App& asking = add_command("status", "Say what jobs wait on, and why any failed",
                                   [this](Session& s) { return status(s, hashes_, all_); });
    add_list(asking, "SHA256", hashes_, kHashes);
    asking.add_flag("--all", all_, "List every running and failed job");

    CLI::App& cancelling = add_command("cancel", "Stop running jobs", [this](Session& s) {
      if (all_ != hashes_.empty()) return Result<>(fail("cancel takes either hashes or --all"));
      return cancel(s, hashes_);
    });
    add_list(cancelling, "SHA256", hashes_, kHashes);
    cancelling.add_flag("--all", all_, "Every running job");

    CLI::App& retrying =
        add_command("retry", "Resume failed or cancelled jobs; with no hash, every failed one",
                    [this](Session& s) { return retry(s, hashes_); });
    add_list(retrying, "SHA256", hashes_, kHashes);
  }

  // Declares the options only once the command is named, so that other commands start no slower.
  void add_rare_command(const char* name, const char* help, Command command,
                        const std::function<void(CLI::App&)>& add_options) {
    CLI::App& app = *app_.add_subcommand(name, help);
    commands_[&app] = std::move(command);
    app.preparse_callback([this, &app, add_options](std::size_t /*words_left*/) {
      add_shared_options(app);
      add_options(app);
    });
  }

  void add_rescore() {
    add_rare_command(
        "rescore", "Apply the present rules and policy to stored samples, with no model",
        [this](Session& s) { return rescore(s, hashes_, force_); },
        [this](CLI::App& app) {
          add_list(app, "SHA256", hashes_, "Samples, by their hash; with none, all");
          app.add_flag("--force", force_, "Recompute reports that are up to date too");
        });
  }

  void add_allow() {
    add_rare_command(
        "allow", "Silence a false alarm for a verified signer, package and rule",
        [this](Session& s) { return allow(s, allow_); },
        [this](CLI::App& app) {
          app.add_option("ACTION", allow_.action, "add, list or remove")
              ->check(CLI::IsMember({"add", "list", "remove"}).description(""))
              ->type_name("")
              ->required();
          add_list(app, "TARGET", allow_.targets,
                   "For add: the hash of a sample of that signer and package. For remove: an id");
          app.add_option("--rule", allow_.rule, "The rule that raises the false alarm")
              ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
              ->type_name("ID");
          app.add_option("--reason", allow_.reason, "Why it is false; reports show this")
              ->type_name("TEXT");
          app.add_option("--expires", allow_.expires,
                         "Days, as 90d, or a date in UTC, as 2030-06-30")
              ->type_name("WHEN");
        });
  }

  void add_inspect() {
    CLI::App& app = add_command("inspect", "Look inside one app, and store nothing", nullptr);
    app.add_option("FILE", inspect_.file, "An app")->type_name("")->required();
    app.add_option("VIEW", inspect_.view, inspect_views())->type_name("")->required();
    app.add_option("SUBJECT", inspect_.subject, "What the view is of")->type_name("");
    app.add_option("--origin", inspect_.origin, "An APK or DEX inside the app")->type_name("PATH");
  }

  CLI::App app_{"Says what an Android app does and whether it is malicious, and shows the code.",
                "tripod"};
  std::map<const CLI::App*, Command> commands_;
  SettingsFlags flags_;
  std::string format_;
  std::string fail_on_;
  bool verbose_ = false;
  bool wait_ = false;
  bool all_ = false;
  bool force_ = false;
  std::uint32_t revision_ = 0;
  Hashes hashes_;
  AllowRequest allow_;
  ScanRequest scan_;
  InspectRequest inspect_;
};

// If one of the three is closed, a lock or a sample would take its number and be printed into.
void fill_standard_descriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace
}  // namespace tripod::client

int main(int argc, char** argv) {
  tripod::client::fill_standard_descriptors();
  return tripod::client::CommandLine().run(argc, argv);
}
