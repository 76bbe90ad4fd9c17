// The shape that a reply must have: the part of JSON Schema that every backend can enforce.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace tripod::llm {

struct Schema {
  enum class Type { kText, kChoice, kNumber, kList, kObject };

  // llama-server stops enforcing a schema whose bounds are much above 1,000.
  static Schema text(std::size_t max_characters);
  static Schema choice(std::vector<std::string> words);
  static Schema number();  // A whole number that fits 32 bits, unsigned.
  static Schema list(Schema item, std::size_t max_items);
  // Every field is required. A model writes them in this order, so reasons go before decisions.
  static Schema object(std::vector<std::pair<std::string, Schema>> fields);
  static Schema or_null(Schema schema);

  std::string to_json() const;

  // `reply` as compact JSON of exactly this shape, or else what is wrong with it, in words that
  // quote none of it. Backends may ignore a schema, so what has one reading is mended: a code fence
  // or reasoning around the JSON and unknown keys are dropped, and long texts and lists are cut.
  Result<std::string> conform(std::string_view reply) const;

  Type type = Type::kText;
  bool nullable = false;
  std::size_t limit = 0;
  std::vector<std::string> names;  // A choice's words, or an object's keys.
  std::vector<Schema> parts;       // A list's item, or an object's values.
};

}  // namespace tripod::llm
