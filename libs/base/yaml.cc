#include "base/yaml.h"

#include <fmt/format.h>
#include <google/protobuf/message.h>
#include <yaml-cpp/yaml.h>

#include <charconv>
#include <ranges>
#include <set>

#include "base/file.h"
#include "base/text.h"

namespace tripod {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// Aliases can make a small file describe an endless or enormous tree.
constexpr int kMaxDepth = 64;
constexpr int kMaxValues = 1'000'000;

std::string in_quotes(std::string_view text) {
  return fmt::format("'{}'", shorten(printable(text), 80));
}

template <class Number>
Result<Number> parse_number(const std::string& text, std::string_view expected) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end) return number;
  return fail("expected {}, found {}", expected, in_quotes(text));
}

Result<bool> parse_bool(const std::string& text) {
  bool value = false;
  if (YAML::convert<bool>::decode(YAML::Node(text), value)) return value;
  return fail("expected true or false, found {}", in_quotes(text));
}

Result<int> parse_enum(const google::protobuf::EnumDescriptor& type, const std::string& text) {
  if (const auto* value = type.FindValueByName(text)) return value->number();
  std::vector<std::string_view> names;
  for (int i = 0; i < type.value_count(); ++i) {
    if (!type.value(i)->name().starts_with("no_")) names.emplace_back(type.value(i)->name());
  }
  return fail("expected one of {}, found {}", fmt::join(names, ", "), in_quotes(text));
}

class TreeReader {
 public:
  explicit TreeReader(std::string_view name) : name_(name) {}

  Result<> read_message(const YAML::Node& node, Message& message, int depth) {
    if (node.IsNull()) return {};
    if (!node.IsMap()) return fail_at(node, "expected lines of the form 'key: value'");
    if (depth > kMaxDepth) return fail_at(node, "nested too deeply");
    std::set<const FieldDescriptor*> seen;
    for (const auto& pair : node) {
      const std::string& key = pair.first.Scalar();
      const FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(key);
      if (field == nullptr) return unknown_key(pair.first, message);
      if (!seen.insert(field).second) return fail_at(pair.first, in_quotes(key) + " is set twice");
      const auto* choice = field->real_containing_oneof();
      const auto* rival = choice == nullptr
                              ? nullptr
                              : message.GetReflection()->GetOneofFieldDescriptor(message, choice);
      if (rival != field && seen.contains(rival)) {
        return fail_at(pair.first,
                       fmt::format("'{}' cannot stand beside '{}'", key, rival->name()));
      }
      // yaml-cpp takes a line that lacks its ": " for the value of an empty key above it.
      const YAML::Mark at_key = pair.first.Mark();
      const YAML::Mark at_value = pair.second.Mark();
      if (pair.second.IsScalar() && at_value.line > at_key.line &&
          at_value.column <= at_key.column && node.Style() != YAML::EmitterStyle::Flow) {
        return fail_at(pair.second, "expected 'key: value', with a space after the colon");
      }
      TRIPOD_TRY(read_field(pair.second, message, *field, depth));
    }
    return {};
  }

 private:
  Result<> read_field(const YAML::Node& node, Message& message, const FieldDescriptor& field,
                      int depth) {
    if (node.IsNull()) return {};
    if (field.is_repeated()) message.GetReflection()->ClearField(&message, &field);
    if (!field.is_repeated() || !node.IsSequence()) return read_value(node, message, field, depth);
    for (const YAML::Node& item : node) TRIPOD_TRY(read_value(item, message, field, depth));
    return {};
  }

  Result<> read_value(const YAML::Node& node, Message& message, const FieldDescriptor& field,
                      int depth) {
    if (++values_ > kMaxValues) return fail_at(node, "too many values");
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      const Reflection& reflection = *message.GetReflection();
      Message* child = field.is_repeated() ? reflection.AddMessage(&message, &field)
                                           : reflection.MutableMessage(&message, &field);
      return read_message(node, *child, depth + 1);
    }
    if (!node.IsScalar()) return fail_at(node, field.name() + ": expected a single value");
    const Result<> set = set_field(message, field, node.Scalar());
    return set ? set : fail_at(node, field.name() + ": " + set.error().message);
  }

  Result<> unknown_key(const YAML::Node& key, const Message& message) const {
    const auto& type = *message.GetDescriptor();
    std::vector<std::string_view> known;
    known.reserve(type.field_count());
    for (int i = 0; i < type.field_count(); ++i) known.emplace_back(type.field(i)->name());
    return fail_at(key, fmt::format("unknown key {}; the keys here are {}", in_quotes(key.Scalar()),
                                    fmt::join(known, ", ")));
  }

  Result<> fail_at(const YAML::Node& node, std::string_view problem) const {
    return fail("{}:{}: {}", name_, node.Mark().line + 1, problem);
  }

  std::string_view name_;
  int values_ = 0;
};

// YAML ends a line at a lone carriage return too, but yaml-cpp would let a comment run on.
std::string with_line_feeds(std::string_view text) {
  std::string lines(text);
  for (std::size_t at = lines.find('\r'); at != std::string::npos; at = lines.find('\r', at + 1)) {
    // UTF-16 and UTF-32 have zeros between the two halves of CR LF.
    const std::size_t next = lines.find_first_not_of('\0', at + 1);
    if (next == std::string::npos || lines[next] != '\n') lines[at] = '\n';
  }
  return lines;
}

// What editors and web pages slip into a file, and a parser's error does not name.
std::string likely_cause(std::string_view text) {
  int number = 0;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const std::size_t indent = line.find_first_not_of(" \t\r");
    ++number;
    if (indent == std::string_view::npos || line[indent] == '#') continue;
    const char* cause = nullptr;
    if (line.starts_with("```")) cause = "is a Markdown fence; remove it";
    if (line.find('\t') < indent) cause = "is indented with a tab; use spaces";
    if (line.find("\u00a0") != std::string_view::npos) cause = "has a no-break space; retype it";
    if (cause != nullptr) return fmt::format(" (line {} {})", number, cause);
  }
  return "";
}

Result<> read_document(const std::string& text, std::string_view name, Message& message) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      return fail("{}:{}: a second document starts here; remove the '---' above it", name,
                  documents[1].Mark().line + 1);
    }
    if (documents.empty()) return {};
    return TreeReader(name).read_message(documents[0], message, 0);
  } catch (const YAML::Exception& error) {
    return fail("{}:{}: not valid YAML: {}", name, error.mark.line + 1, printable(error.msg));
  }
}

}  // namespace

Result<> set_field(Message& message, const FieldDescriptor& field, const std::string& text) {
  const auto store = [&](auto set, auto add, auto value) -> Result<> {
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field,
                                                                  TRIPOD_TRY(std::move(value)));
    return {};
  };
  constexpr std::string_view kCount = "a whole number, not negative";
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      if (to_utf8(text) != text) return fail("{} is not UTF-8 text", in_quotes(text));
      return store(&Reflection::SetString, &Reflection::AddString, Result<std::string>(text));
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(&Reflection::SetBool, &Reflection::AddBool, parse_bool(text));
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(&Reflection::SetEnumValue, &Reflection::AddEnumValue,
                   parse_enum(*field.enum_type(), text));
    case FieldDescriptor::CPPTYPE_INT32:
      return store(&Reflection::SetInt32, &Reflection::AddInt32,
                   parse_number<std::int32_t>(text, "a whole number"));
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(&Reflection::SetUInt32, &Reflection::AddUInt32,
                   parse_number<std::uint32_t>(text, kCount));
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(&Reflection::SetUInt64, &Reflection::AddUInt64,
                   parse_number<std::uint64_t>(text, kCount));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(&Reflection::SetDouble, &Reflection::AddDouble,
                   parse_number<double>(text, "a number"));
    default:
      return fail("cannot be set from text");
  }
}

Result<> read_yaml(std::string_view text, std::string_view name, Message& message) {
  const std::string lines = with_line_feeds(text);
  Result<> read = read_document(lines, name, message);
  if (!read) read.error().message += likely_cause(lines);
  return read;
}

Result<> read_yaml_file(const std::filesystem::path& path, Message& message) {
  return read_yaml(TRIPOD_TRY(read_file(path)), path.native(), message);
}

}  // namespace tripod
