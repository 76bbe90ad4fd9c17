// Commands and their options, as data: the parser, the help and the manual are all made from it.
#pragma once

#include <charconv>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"

namespace tripod {
struct SettingsFlags;
}

namespace tripod::client {

class Session;
class Options;

using Action = std::function<Result<>(Session&)>;

struct Command {
  std::string name;
  std::string help;
  // Called only if the command is named, so that other commands start no slower. It returns what
  // to do once the options are read, which is null for a command that only groups others.
  std::function<Action(Options&)> declare;
  std::string group = "Commands";  // Its heading in the help.
};

struct Option {
  std::string name;  // "--long", "-s,--long", or "UPPER" for one that is known by its place.
  std::string type;  // How the help calls the value.
  std::string help;
  // Gets each value, and says what is wrong with it, if anything.
  std::function<Result<>(const std::string&)> take;
  std::vector<std::string> choices;
  bool is_flag = false;
  bool is_list = false;
  bool is_required = false;
  bool is_single = false;  // Giving it twice is an error. Otherwise the last one counts.

  Option& required() { return is_required = true, *this; }
  Option& single() { return is_single = true, *this; }
  Option& one_of(std::vector<std::string> words) { return choices = std::move(words), *this; }
};

// What one command takes. The values must outlive the command line: see keep().
class Options {
 public:
  explicit Options(const SettingsFlags& flags) : flags_(flags) {}

  // A new T, for options to fill and for the Action to read.
  template <class T>
  T& keep() {
    return *static_cast<T*>(kept_.emplace_back(std::make_shared<T>()).get());
  }

  Option& flag(std::string name, bool& value, std::string help);
  Option& list(std::string name, std::vector<std::string>& values, std::string type,
               std::string help);

  // `value` is a string, or an optional one.
  template <class Text>
  Option& text(std::string name, Text& value, std::string type, std::string help) {
    return add(std::move(name), std::move(type), std::move(help),
               [&value](const std::string& word) { return value = word, Result<>(); });
  }

  // `value` is a Number, or an optional one.
  template <class Number, class Value>
  Option& number(std::string name, Value& value, Number least, Number most, std::string help) {
    return add(std::move(name), "N", std::move(help),
               [&value, least, most](const std::string& word) -> Result<> {
                 Number read{};
                 const auto [end, error] =
                     std::from_chars(word.data(), word.data() + word.size(), read);
                 if (error != std::errc() || *end != '\0' || !(least <= read && read <= most)) {
                   return fail("'{}' is not a number from {} to {}", word, least, most);
                 }
                 value = read;
                 return {};
               });
  }

  Option& add(std::string name, std::string type, std::string help,
              std::function<Result<>(const std::string&)> take);

  // If the Action is null, one of these must be named.
  std::vector<Command> commands;
  // What --format may be.
  std::vector<std::string> formats = {"text", "json"};

  const std::deque<Option>& all() const { return options_; }
  // Filled by the time that the Action runs.
  const SettingsFlags& flags() const { return flags_; }

 private:
  const SettingsFlags& flags_;
  std::deque<Option> options_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace tripod::client
