#include "coordinator/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/text.h"

namespace tripod::coordinator {

Log::Log()
    : logger_(std::make_shared<spdlog::logger>("tripodd",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
}

void Log::write(bool warning, std::string_view text) const {
  const std::string line = printable(text);
  logger_->log(warning ? spdlog::level::warn : spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace tripod::coordinator
