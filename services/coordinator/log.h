// tripodd's log: a line for each event, on stderr.
#pragma once

#include <memory>
#include <string_view>

#include "base/result.h"

namespace spdlog {
class logger;
}

namespace tripod::coordinator {

// For any thread. A line stays one line, whatever a sample's name holds.
class Log {
 public:
  Log();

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
};

}  // namespace tripod::coordinator
