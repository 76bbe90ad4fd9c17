#include "client/command.h"

namespace tripod::client {

Option& Options::add(std::string name, std::string type, std::string help,
                     std::function<Result<>(const std::string&)> take) {
  return options_.emplace_back(
      Option{std::move(name), std::move(type), std::move(help), std::move(take)});
}

Option& Options::flag(std::string name, bool& value, std::string help) {
  Option& option = add(std::move(name), "", std::move(help),
                       [&value](const std::string&) { return value = true, Result<>(); });
  option.is_flag = true;
  return option;
}

Option& Options::list(std::string name, std::vector<std::string>& values, std::string type,
                      std::string help) {
  Option& option =
      add(std::move(name), std::move(type), std::move(help),
          [&values](const std::string& word) { return values.push_back(word), Result<>(); });
  option.is_list = true;
  return option;
}

}  // namespace tripod::client
