#include "llm/local_server.h"

#include <unistd.h>

#include <filesystem>

#include "base/settings.h"
#include "base/split.h"
#include "base/text.h"

namespace tripod::llm {
namespace {

bool is_program(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

Result<std::string> find_llama_server(const pb::LocalModelSettings& settings) {
  const std::string& name = settings.server();
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return name;
    return fail("local_model.server: {} is not a program", printable(name));
  }
  const std::string search = current_environment()["PATH"];
  for (const std::string_view folder : split(search, ':')) {
    std::string path = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && is_program(path)) return path;
  }
  return fail(
      "{} is not in PATH; install llama.cpp, which conda-forge and Homebrew have, or set "
      "local_model.server to the program's path",
      printable(name));
}

pb::ModelSettings at_endpoint(pb::ModelSettings settings, const pb::LocalEndpoint& endpoint) {
  settings.set_url(endpoint.url());
  settings.set_key(endpoint.key());
  settings.set_backend(pb::ModelSettings::llama_server);
  return settings;
}

}  // namespace tripod::llm
