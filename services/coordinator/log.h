// tripodd's log: a line for each event, on stderr, as text or as JSON.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/result.h"

namespace spdlog {
class logger;
}

namespace tripod::pb {
class LogSettings;
}

namespace tripod::coordinator {

// For any thread. A line stays one line, whatever a sample's name holds.
class Log {
 public:
  struct Field {
    Field(std::string_view key, std::string_view text);
    template <class Number>
      requires std::is_arithmetic_v<Number>
    Field(std::string_view key, Number number) : json(fmt::format(",\"{}\":{}", key, number)) {}

    std::string json;
  };

  // Text, at every level.
  Log();
  explicit Log(const pb::LogSettings& settings, std::string_view program = "tripodd");

  // A log whose lines, in JSON, also hold `name` and `fields`. Text has only the message, which
  // should therefore say all that a person needs.
  Log event(std::string_view name, std::initializer_list<Field> fields = {}) const;

  template <class... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(false, fmt::format(format, std::forward<Args>(args)...));
  }

  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    write(true, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  void write(bool warning, std::string_view text) const;

  std::shared_ptr<spdlog::logger> logger_;
  bool json_ = false;
  std::string fields_;
};

}  // namespace tripod::coordinator
