// tripod manual: the man page, in roff.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/process.h"
#include "base/split.h"
#include "client/session.h"
#include "tools/commands.h"
#include "tools/syntax.h"

namespace tripod::embedded {
std::string_view commented_settings();
}

namespace tripod::tools {
namespace {

using client::Option;

constexpr std::string_view kIntroduction = R"(.PP
Tripod is static: it never runs a sample and never contacts a host named in one.
It works on its rules alone, and uses the network only once a model's backend, a webhook or another
host is configured.
.PP
.B tripod
is the client of
.BR tripodd ,
and starts one if none serves its data directory.
Results go to standard output, and progress to standard error.
)";

constexpr std::string_view kEnding = R"(.SH SCRIPTS
.TP
.BI tripod\-nightly " FEEDS STATE"
Submit what is new under FEEDS to the running tripodd, wait, print the digest, and apply retention.
.TP
.BI "tripod\-shards run" " RESULTS I/N PATH" \fR...
Analyse shard I, from 0, in a store of its own, and export that to the directory RESULTS.
.TP
.BI "tripod\-shards merge \fR[\fB\-\-wait\fR]" " RESULTS N"
Import the results of all N shards, and print the digest.
.SH ENVIRONMENT
A setting's variable is TRIPOD_ and its path in capitals, as in
.B TRIPOD_DATA_DIR
and
.BR TRIPOD_MODEL_KEY .
Flags override variables, and variables override the file.
.B TRIPOD_CONFIG
names another file.
.SH FILES
.TP
.I ~/.config/tripod/tripod.yaml
Settings.
.TP
.I ~/.local/share/tripod
The data directory. It holds the samples, and so live malware.
.TP
.I /etc/tripod/tripod.yaml
The settings of tripodd.service.
.SH EXAMPLES
.nf
tripod scan app.apk
tripod submit \-\-batch monday feed.zip && tripod batch monday \-\-wait
tripod inspect app.apk leaks
.fi
.SH SEE ALSO
The manual in share/doc/tripod, under the prefix that Tripod is installed in.
)";

// One line that roff prints as it is.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\':
        escaped += "\\e";
        break;
      case '/':  // A long URL may break here.
        escaped += "/\\:";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      default:
        escaped += c == '\n' ? ' ' : c;
    }
  }
  return escaped;
}

std::string verbatim(std::string_view text) {
  std::string block = ".nf\n";
  for (const std::string_view line : split(text, '\n')) block += roff(line) + '\n';
  return block + ".fi\n";
}

std::string form(const Option& option) {
  if (!is_named(option)) {
    return "\\fI" + roff(split_once(option.name, ",").first) +
           (option.is_list ? "\\fR..." : "\\fR");
  }
  return fmt::format("\\fB{}\\fR{}", roff(fmt::to_string(fmt::join(split(option.name, ','), ", "))),
                     option.is_flag ? "" : " \\fI" + roff(option.type) + "\\fR");
}

std::string describe(const std::deque<Option>& options) {
  std::string text;
  for (const Option& option : options) {
    text += fmt::format(".TP\n{}\n{}.\n", form(option), roff(option.help));
    if (!option.choices.empty() && option.help.find(option.choices.back()) == std::string::npos) {
      text += roff(fmt::format("One of {}.", fmt::join(option.choices, ", "))) + '\n';
    }
  }
  return text;
}

std::string describe(const std::string& parent, const client::Command& command) {
  const Syntax syntax(command);
  const std::string name = parent + " " + command.name;
  std::string text = fmt::format(".SS {}\n{}.\n", roff(name), roff(command.help));
  if (syntax.does_something()) {
    text += fmt::format(".PP\n\\fB{}\\fR [\\fIOPTION\\fR...]", roff(name));
    for (const Option& option : syntax.own_options()) {
      if (option.is_required) text += " " + form(option);
      if (!option.is_required && !is_named(option)) text += " [" + form(option) + "]";
    }
    text += '\n';
  }
  text += describe(syntax.own_options());
  if (syntax.formats() != Syntax().formats()) {
    text += fmt::format(".PP\nFormats: {}.\n", fmt::join(syntax.formats(), ", "));
  }
  for (const client::Command& inner : syntax.commands()) text += describe(name, inner);
  return text;
}

Result<std::string> help_of(std::string_view program) {
  const UniqueFd output(memfd_create("help", MFD_CLOEXEC));
  if (!output) return fail_errno("cannot create a file in memory");
  TRIPOD_TRY(wait_for(TRIPOD_TRY(spawn({sibling_program(program), "--help"},
                                       {.descriptors = {-1, output.get(), STDERR_FILENO}}))));
  return read_file(fmt::format("/proc/self/fd/{}", output.get()));
}

Result<> print_manual(client::Session& /*session*/) {
  const Syntax tripod;
  std::string page = fmt::format(
      ".TH TRIPOD 1 \"\" \"Tripod {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\ntripod, tripodd, tripod\\-node \\- triage Android apps\n"
      ".SH SYNOPSIS\n\\fBtripod\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] [\\fIOPERAND\\fR...]\n"
      ".SH DESCRIPTION\n{}\n{}.SH OPTIONS\nEvery command takes these.\n{}.SH COMMANDS\n",
      bus::version(), roff(client::kDescription), kIntroduction, describe(tripod.shared_options()));
  for (const client::Command& command : tripod.commands()) page += describe("tripod", command);
  page += ".SH THE DAEMON\n" + verbatim(TRIPOD_TRY(help_of("tripodd")));
  page += ".SH WORKERS ON OTHER HOSTS\n" + verbatim(TRIPOD_TRY(help_of("tripod-node")));
  page += ".SH SETTINGS\n" + verbatim(embedded::commented_settings());
  page += ".SH EXIT STATUS\n" + roff(split_once(client::kExitStatuses, ": ").second) + '\n';
  return write_all(STDOUT_FILENO, page.append(kEnding));
}

}  // namespace

client::Action manual_command(client::Options& options) {
  options.formats = {"text"};
  return print_manual;
}

}  // namespace tripod::tools
