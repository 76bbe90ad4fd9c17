#include "llm/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/trim.h"
#include "base/utf8.h"
#include "llm/json.h"

namespace tripod::llm {
namespace {

Json describe(const Schema& schema) {
  Json json;
  switch (schema.type) {
    case Schema::Type::kText:
      json = {{"type", "string"}, {"maxLength", schema.limit}};
      break;
    case Schema::Type::kChoice:
      json = {{"type", "string"}, {"enum", schema.names}};
      break;
    case Schema::Type::kNumber:
      json = {{"type", "integer"}, {"minimum", 0}};
      break;
    case Schema::Type::kList:
      json = {{"type", "array"}, {"items", describe(schema.parts[0])}, {"maxItems", schema.limit}};
      break;
    case Schema::Type::kObject:
      json["type"] = "object";
      for (std::size_t i = 0; i < schema.names.size(); ++i) {
        json["properties"][schema.names[i]] = describe(schema.parts[i]);
      }
      json["required"] = schema.names;
      json["additionalProperties"] = false;
      break;
  }
  if (!schema.nullable) return json;
  return {{"anyOf", Json::array({json, Json{{"type", "null"}}})}};
}

std::string first_characters(const std::string& text, std::size_t count) {
  const auto is_past_limit = [&count](char byte) { return !is_continuation(byte) && count-- == 0; };
  return {text.begin(), std::ranges::find_if(text, is_past_limit)};
}

Result<Json> conform_value(const Schema& schema, const Json& value, const std::string& path) {
  if (value.is_null() && schema.nullable) return value;
  Json kept;
  switch (schema.type) {
    case Schema::Type::kText:
      if (!value.is_string()) return fail("{} must be a string", path);
      kept = first_characters(value.get<std::string>(), schema.limit);
      break;
    case Schema::Type::kChoice:
      if (!value.is_string() || std::ranges::count(schema.names, value.get<std::string>()) == 0) {
        return fail("{} must be one of: {}", path, fmt::join(schema.names, ", "));
      }
      kept = value;
      break;
    case Schema::Type::kNumber:
      if (!value.is_number_unsigned() ||
          value.get<std::uint64_t>() > std::numeric_limits<std::uint32_t>::max()) {
        return fail("{} must be a whole number below 2^32", path);
      }
      kept = value;
      break;
    case Schema::Type::kList:
      if (!value.is_array()) return fail("{} must be a list", path);
      kept = Json::array();
      for (std::size_t i = 0; i < std::min(value.size(), schema.limit); ++i) {
        const std::string item = fmt::format("{}[{}]", path, i);
        kept.push_back(TRIPOD_TRY(conform_value(schema.parts[0], value[i], item)));
      }
      break;
    case Schema::Type::kObject:
      if (!value.is_object()) return fail("{} must be an object", path);
      for (std::size_t i = 0; i < schema.names.size(); ++i) {
        const std::string& name = schema.names[i];
        const std::string field = fmt::format("{}.{}", path, name);
        if (!value.contains(name)) return fail("{} is missing", field);
        kept[name] = TRIPOD_TRY(conform_value(schema.parts[i], value[name], field));
      }
      break;
  }
  return kept;
}

std::string_view unwrap(std::string_view reply) {
  constexpr std::string_view kThinkEnd = "</think>";
  constexpr std::string_view kFence = "```";
  reply = trim(reply);
  const std::size_t think_end = reply.find(kThinkEnd);
  if (reply.starts_with("<think>") && think_end != std::string_view::npos) {
    reply = trim(reply.substr(think_end + kThinkEnd.size()));
  }
  if (reply.size() >= 2 * kFence.size() && reply.starts_with(kFence) && reply.ends_with(kFence)) {
    reply = reply.substr(kFence.size(), reply.size() - 2 * kFence.size());
    if (reply.starts_with("json")) reply.remove_prefix(4);
  }
  return reply;
}

}  // namespace

Schema Schema::text(std::size_t max_characters) { return {.limit = max_characters}; }

Schema Schema::choice(std::vector<std::string> words) {
  return {.type = Type::kChoice, .names = std::move(words)};
}

Schema Schema::number() { return {.type = Type::kNumber}; }

Schema Schema::list(Schema item, std::size_t max_items) {
  return {.type = Type::kList, .limit = max_items, .parts = {std::move(item)}};
}

Schema Schema::object(std::vector<std::pair<std::string, Schema>> fields) {
  Schema schema{.type = Type::kObject};
  for (auto& [name, value] : fields) {
    schema.names.push_back(std::move(name));
    schema.parts.push_back(std::move(value));
  }
  return schema;
}

Schema Schema::or_null(Schema schema) {
  schema.nullable = true;
  return schema;
}

std::string Schema::to_json() const { return print_json(describe(*this)); }

Result<std::string> Schema::conform(std::string_view reply) const {
  const Json value = parse_json(unwrap(reply));
  if (value.is_discarded()) return fail("the reply is not JSON");
  return print_json(TRIPOD_TRY(conform_value(*this, value, "reply")));
}

}  // namespace tripod::llm
