#include "llm/served.h"

#include <fmt/core.h>

#include "base/lower_case.h"
#include "base/split.h"
#include "llm/json.h"

namespace tripod::llm {
namespace {

using Kind = pb::ModelSettings;

Kind::Backend hosted_at(std::string_view url) {
  const std::string host = lower_case(split_once(split_once(url, "//").second, "/").first);
  if (host == "api.openai.com") return Kind::openai;
  if (host == "api.deepseek.com") return Kind::deepseek;
  return host == "openrouter.ai" ? Kind::openrouter : Kind::detect;
}

// What a server keeps beside its /v1.
Json look_beside(const pb::ModelSettings& settings, const Look& look, std::string_view path) {
  constexpr std::string_view kBase = "/v1";
  std::string url = settings.url();
  if (!url.ends_with(kBase)) return {};
  return parse_json(look(url.replace(url.size() - kBase.size(), kBase.size(), path)));
}

Json entry_named(const Json& list, const char* key, const std::string& name) {
  if (!list.is_array()) return {};
  for (const Json& entry : list) {
    const std::string found = lower_case(text_of(at(entry, key)));
    if (found == lower_case(name) || found == lower_case(name) + ":latest") return entry;
  }
  return {};
}

Json ollama_entry(const pb::ModelSettings& settings, const Look& look, std::string_view path) {
  return entry_named(at(look_beside(settings, look, path), "models"), "name", settings.name());
}

Json listed_model(const pb::ModelSettings& settings, const Look& look) {
  const Json list = at(parse_json(look(settings.url() + "/models")), "data");
  return list.is_array() && list.size() == 1 ? list[0] : entry_named(list, "id", settings.name());
}

void add_detail(Served& served, std::string_view name, const Json& value) {
  if (value.is_null()) return;
  served.identity +=
      fmt::format(" {}={}", name, value.is_string() ? text_of(value) : print_json(value));
}

}  // namespace

Served find_served(const pb::ModelSettings& settings, const Look& look) {
  Served served{settings.backend(), settings.name().empty() ? "default" : settings.name()};
  if (served.backend == Kind::detect) served.backend = hosted_at(settings.url());
  if (served.backend == Kind::openai || served.backend == Kind::deepseek ||
      served.backend == Kind::openrouter || served.backend == Kind::generic) {
    return served;
  }
  const Json model = listed_model(settings, look);
  const std::string id = text_of(at(model, "id"));
  const std::string owner = text_of(at(model, "owned_by"));
  if (!id.empty()) served.identity = id;
  const auto is = [&](Kind::Backend backend, bool shows) {
    if (served.backend == Kind::detect && shows) served.backend = backend;
    return served.backend == backend;
  };
  if (is(Kind::llama_server, owner == "llamacpp")) {
    const Json props = look_beside(settings, look, "/props");
    add_detail(served, "file", at(props, "model_path"));
    add_detail(served, "parameters", at(at(model, "meta"), "n_params"));
    add_detail(served, "bytes", at(at(model, "meta"), "size"));
    served.context_tokens = count_of(at(at(props, "default_generation_settings"), "n_ctx"));
  } else if (is(Kind::vllm, owner == "vllm")) {
    add_detail(served, "root", at(model, "root"));
    served.context_tokens = count_of(at(model, "max_model_len"));
  } else {
    const Json digest = at(ollama_entry(settings, look, "/api/tags"), "digest");
    if (is(Kind::ollama, digest.is_string())) add_detail(served, "digest", digest);
  }
  if (served.backend == Kind::detect) served.backend = Kind::generic;
  return served;
}

std::uint32_t ollama_context(const pb::ModelSettings& settings, const Look& look) {
  return count_of(at(ollama_entry(settings, look, "/api/ps"), "context_length"));
}

}  // namespace tripod::llm
