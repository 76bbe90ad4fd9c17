// tripod completion: the shells' scripts, and the candidates that they ask for.
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "base/split.h"
#include "client/session.h"
#include "tools/commands.h"
#include "tools/syntax.h"

namespace tripod::embedded {
std::string_view bash_completion();
std::string_view zsh_completion();
std::string_view fish_completion();
}  // namespace tripod::embedded

namespace tripod::tools {
namespace {

using client::Option;

// A command line as far as it has been typed.
class Typed {
 public:
  void read(std::string_view word) {
    if (awaited_ != nullptr) {
      // Bash makes three words of --option=value.
      if (word != "=") awaited_ = nullptr;
    } else if (word == "--") {
      only_operands_ = true;
    } else if (is_option(word)) {
      const Option* option = find_option(word);
      if (option != nullptr && !option->is_flag) awaited_ = option;
    } else if (const auto inner =
                   std::ranges::find(here().commands(), word, &client::Command::name);
               inner != here().commands().end()) {
      levels_.emplace_back(*inner);
      operands_ = 0;
    } else {
      ++operands_;
    }
  }

  // A line for each: the word, a tab and its help; or ":files" or ":directories".
  std::string candidates(std::string_view start) const {
    if (awaited_ != nullptr) return values(awaited_, start);
    if (!is_option(start)) {
      std::string lines = values(next_operand(), start);
      for (const client::Command& command : here().commands()) {
        if (operands_ == 0) lines += offer(command.name, command.help, start);
      }
      return lines;
    }
    if (const auto [name, value] = split_once(start, "="); name != start) {
      return values(find_option(name), value);
    }
    std::string lines;
    for (const Option* option : options()) {
      if (is_named(*option)) lines += offer(split(option->name, ',').back(), option->help, start);
    }
    return lines + offer("--help", "Say what the command takes", start);
  }

 private:
  const Syntax& here() const { return levels_.back(); }
  bool is_option(std::string_view word) const { return !only_operands_ && word.starts_with('-'); }

  std::vector<const Option*> options() const {
    std::vector<const Option*> all;
    for (const Option& option : here().own_options()) all.push_back(&option);
    for (const Option& option : here().shared_options()) all.push_back(&option);
    return all;
  }

  const Option* find_option(std::string_view word) const {
    for (const Option* option : options()) {
      if (std::ranges::count(split(option->name, ','), word) != 0) return option;
    }
    return nullptr;
  }

  const Option* next_operand() const {
    std::size_t place = 0;
    for (const Option& option : here().own_options()) {
      if (!is_named(option) && (option.is_list || place++ == operands_)) return &option;
    }
    return nullptr;
  }

  std::string values(const Option* option, std::string_view start) const {
    if (option == nullptr) return "";
    const auto& choices = option->name == "--format" ? here().formats() : option->choices;
    std::string lines;
    for (const std::string& choice : choices) lines += offer(choice, "", start);
    if (!choices.empty()) return lines;
    const std::string& kind = is_named(*option) ? option->type : option->name;
    if (kind == "DIR") return ":directories\n";
    for (const char* path : {"FILE", "PATH", "LIST", "DIR"}) {
      if (kind.find(path) != std::string::npos) return ":files\n";
    }
    return "";
  }

  static std::string offer(std::string_view word, std::string_view help, std::string_view start) {
    if (!word.starts_with(start)) return "";
    return fmt::format("{}{}{}\n", word, help.empty() ? "" : "\t", split_once(help, "\n").first);
  }

  std::deque<Syntax> levels_ = std::deque<Syntax>(1);
  const Option* awaited_ = nullptr;
  std::size_t operands_ = 0;
  bool only_operands_ = false;
};

Result<> print_candidates(client::Session& /*session*/) {
  Typed typed;
  std::string last;
  std::getline(std::cin, last);
  for (std::string word; std::getline(std::cin, word); last = word) typed.read(last);
  return write_all(STDOUT_FILENO, typed.candidates(last));
}

client::Command script(const std::string& shell, std::string_view text) {
  return {shell, "Print the script for " + shell, [text](client::Options&) -> client::Action {
            return [text](client::Session&) { return write_all(STDOUT_FILENO, text); };
          }};
}

}  // namespace

client::Action completion_command(client::Options& options) {
  options.commands = {
      script("bash", embedded::bash_completion()),
      script("zsh", embedded::zsh_completion()),
      script("fish", embedded::fish_completion()),
      {"next", "For those scripts: complete the last of the words on standard input, one a line",
       [](client::Options&) -> client::Action { return print_candidates; }},
  };
  return nullptr;
}

}  // namespace tripod::tools
