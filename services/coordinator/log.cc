#include "coordinator/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/text.h"
#include "proto/settings.pb.h"

namespace tripod::coordinator {
namespace {

constexpr const char* kTextPattern = "%Y-%m-%dT%H:%M:%S.%eZ %l: %v";
constexpr const char* kJsonPattern =
    R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","source":"%n"%v})";

// The escapes of printable() stay in the value, since most readers of JSON logs end at a terminal.
std::string json_string(std::string_view raw) {
  std::string quoted = "\"";
  for (const char c : printable(raw)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace

Log::Field::Field(std::string_view key, std::string_view text)
    : json(fmt::format(",\"{}\":{}", key, json_string(text))) {}

Log::Log() : Log(pb::LogSettings()) {}

Log::Log(const pb::LogSettings& settings, std::string_view program)
    : logger_(std::make_shared<spdlog::logger>(std::string(program),
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())),
      json_(settings.format() == pb::LogSettings::json) {
  logger_->set_pattern(json_ ? kJsonPattern : kTextPattern, spdlog::pattern_time_type::utc);
  if (settings.level() == pb::LogSettings::warning) logger_->set_level(spdlog::level::warn);
}

Log Log::event(std::string_view name, std::initializer_list<Field> fields) const {
  Log log = *this;
  if (!json_) return log;
  log.fields_ = Field("event", name).json;
  for (const Field& field : fields) log.fields_ += field.json;
  return log;
}

void Log::write(bool warning, std::string_view text) const {
  const std::string line = json_ ? fields_ + Field("message", text).json : printable(text);
  logger_->log(warning ? spdlog::level::warn : spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace tripod::coordinator
