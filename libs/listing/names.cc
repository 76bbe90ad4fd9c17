#include "listing/names.h"

#include <algorithm>

#include "base/ascii.h"
#include "listing/literals.h"

namespace tripod::listing {
namespace {

constexpr std::size_t kMaxDimensions = 8;
constexpr std::size_t kMaxClassBytes = 256;
constexpr std::size_t kMinWord = 3;
constexpr std::size_t kMaxWord = 20;

struct Primitive {
  char letter;
  std::string_view name;
  std::string_view variable;
};

const Primitive* find_primitive(Type type) {
  static constexpr auto kPrimitives = std::to_array<Primitive>({{'I', "int", "i"},
                                                                {'V', "void", "v"},
                                                                {'Z', "boolean", "z"},
                                                                {'J', "long", "j"},
                                                                {'F', "float", "f"},
                                                                {'D', "double", "d"},
                                                                {'B', "byte", "b"},
                                                                {'C', "char", "c"},
                                                                {'S', "short", "sh"}});
  if (type.size() != 1) return nullptr;
  const auto* found = std::ranges::find(kPrimitives, type[0], &Primitive::letter);
  return found == kPrimitives.end() ? nullptr : found;
}

// The end of pkg/Class.
std::string_view class_path(Type type) {
  if (type.size() > 2 && type[0] == 'L' && type.back() == ';') {
    type = type.substr(1, type.size() - 2);
  }
  return type.substr(type.size() - std::min(type.size(), kMaxClassBytes));
}

// `text` in lower camel case, if it is a word; of a long one, only its last words.
std::string as_word(std::string_view text) {
  if (text.size() > kMaxWord) {
    text = text.substr(text.size() - kMaxWord);
    text.remove_prefix(std::ranges::find_if(text, is_upper) - text.begin());
  }
  if (text.size() < kMinWord || !std::ranges::all_of(text, is_letter)) return "";
  std::string word(text);
  for (std::size_t i = 0; i < word.size() && is_upper(word[i]); ++i) {
    if (i == 0 || i + 1 == word.size() || is_upper(word[i + 1])) word[i] += 'a' - 'A';
  }
  return is_keyword(word) ? "" : word;
}

std::string word_for_type(Type type) {
  if (!is_exact(type) && type != "L") return "v";
  if (type == kStringType) return "s";
  if (type == kBuilderType) return "sb";
  if (type == "[B") return "bytes";
  if (type == "Ljava/lang/Class;") return "cls";
  if (type.starts_with('[')) return "array";
  if (type.ends_with("Exception;") || type.ends_with("Error;") || type.ends_with("/Throwable;")) {
    return "e";
  }
  if (const Primitive* primitive = find_primitive(type)) return std::string(primitive->variable);
  const std::string_view path = class_path(type);
  const std::string word = as_word(path.substr(path.find_last_of("/$") + 1));
  return word.empty() || word == "object" ? "obj" : word;
}

}  // namespace

Names::Word& Names::word(std::string_view text) {
  const std::uint32_t id = table_.intern(program::IdTable::hash(text), words_.size(),
                                         [&](auto known) { return words_[known].text == text; });
  if (words_.empty()) words_.reserve(12);
  if (id == words_.size()) words_.push_back({std::string(text)});
  return words_[id];
}

void Names::put_type(std::string& out, Type type) {
  const std::size_t dimensions = std::min(type.substr(0, 256).find_first_not_of('['), type.size());
  type.remove_prefix(dimensions);
  std::string_view path = class_path(type);
  if (const Primitive* primitive = find_primitive(type)) {
    out += primitive->name;
  } else {
    const std::string_view simple = path.substr(path.rfind('/') + 1);
    bool is_qualified = simple.size() < kMinWord || is_lower(simple[0]);
    if (!is_qualified) {
      Word& known = word(simple);
      if (known.type.empty()) known.type = path;
      if (known.type != path && !std::exchange(known.is_shared, true)) clashed_ = true;
      is_qualified = known.is_shared;
    }
    if (is_qualified) {
      Word& first = word(path.substr(0, path.find('/')));
      clashed_ = clashed_ || first.is_variable;
      first.begins_class = true;
      for (std::size_t end = 0; (end = path.find('/')) != std::string_view::npos;) {
        put_name(out, path.substr(0, end));
        out += '.';
        path.remove_prefix(end + 1);
      }
    }
    put_name(out, simple);
  }
  if (dimensions > kMaxDimensions) {
    out += "/* " + std::to_string(dimensions) + " dimensions */[]";
  } else {
    for (std::size_t i = 0; i < dimensions; ++i) out += "[]";
  }
}

std::string Names::new_variable(std::string_view hint, Type type) {
  std::string base = as_word(hint);
  if (base.empty()) base = word_for_type(type);
  while (true) {
    const std::uint32_t number = ++word(base).variables;
    std::string name = number == 1 ? base : base + std::to_string(number);
    Word& taken = word(name);
    if (taken.begins_class) continue;
    taken.is_variable = true;
    return name;
  }
}

bool Names::needs_rewrite() {
  for (Word& known : words_) {
    known.variables = 0;
    known.is_variable = false;
  }
  return std::exchange(clashed_, false);
}

std::string_view hint_from_member(std::string_view name, bool is_method) {
  const auto drop = [&](std::string_view prefix) {
    const bool has =
        name.size() > prefix.size() && name.starts_with(prefix) && is_upper(name[prefix.size()]);
    if (has) name.remove_prefix(prefix.size());
    return has;
  };
  if (!is_method) {
    if (!drop("m")) drop("s");
    return name;
  }
  if (name == "size" || name == "length") return name;
  // The noun of getString or getInt says no more than the type does.
  return drop("get") && name != "String" && name != "Instance" && name != "Default" ? name : "";
}

}  // namespace tripod::listing
