// Protobuf's own printer is not used: it lets some direction marks through, cannot print one field
// alone, and is several times slower, which a dump of all code would feel.
#include "render/json.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "proto/report.pb.h"

namespace tripod::render {
namespace {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kSingular = -1;

void write_message(const Message& message, std::string& out);

// `character` is one character of valid UTF-8.
void write_escape(std::string_view character, std::string& out) {
  std::uint32_t code = static_cast<std::uint8_t>(character[0]);
  if (character.size() > 1) code &= 0x7fU >> character.size();
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
  out += code <= 0xffff ? fmt::format("\\u{:04x}", code)
                        : fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + ((code - 0x10000) >> 10),
                                      0xdc00 + (code & 0x3ff));
}

void write_string(std::string_view raw, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  out += '"';
  if (std::ranges::all_of(raw, is_plain)) {
    out += raw;
  } else {
    const std::string text = to_utf8(raw);
    for (std::string_view rest = text; !rest.empty();) {
      const auto size = std::max(std::countl_one(static_cast<std::uint8_t>(rest[0])), 1);
      const std::string_view character = rest.substr(0, size);
      if (rest[0] == '"' || rest[0] == '\\') {
        out += {'\\', rest[0]};
      } else if (rest[0] == '\n') {
        out += "\\n";
      } else if (is_plain(rest[0]) || printable(character) == character) {
        out += character;
      } else {
        write_escape(character, out);
      }
      rest.remove_prefix(size);
    }
  }
  out += '"';
}

template <class Real>
void write_real(Real number, std::string& out) {
  if (std::isfinite(number)) {
    out += fmt::to_string(number);
  } else {
    write_string(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity", out);
  }
}

// Element `index` of a list, or with kSingular the field itself.
void write_element(const Message& message, const Field* field, int index, std::string& out) {
  const auto* reflection = message.GetReflection();
#define TRIPOD_GET(Type)                                      \
  (index == kSingular ? reflection->Get##Type(message, field) \
                      : reflection->GetRepeated##Type(message, field, index))
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      out += fmt::format_int(TRIPOD_GET(Int32)).c_str();
      break;
    case Field::CPPTYPE_UINT32:
      out += fmt::format_int(TRIPOD_GET(UInt32)).c_str();
      break;
    case Field::CPPTYPE_INT64:
      write_string(std::to_string(TRIPOD_GET(Int64)), out);
      break;
    case Field::CPPTYPE_UINT64:
      write_string(std::to_string(TRIPOD_GET(UInt64)), out);
      break;
    case Field::CPPTYPE_DOUBLE:
      write_real(TRIPOD_GET(Double), out);
      break;
    case Field::CPPTYPE_FLOAT:
      write_real(TRIPOD_GET(Float), out);
      break;
    case Field::CPPTYPE_BOOL:
      out += TRIPOD_GET(Bool) ? "true" : "false";
      break;
    case Field::CPPTYPE_ENUM:
      if (const auto* value = field->enum_type()->FindValueByNumber(TRIPOD_GET(EnumValue))) {
        write_string(value->name(), out);
      } else {
        out += std::to_string(TRIPOD_GET(EnumValue));
      }
      break;
    case Field::CPPTYPE_STRING:
      if (field->type() == Field::TYPE_BYTES) {
        std::string encoded;
        google::protobuf::Base64Escape(TRIPOD_GET(String), &encoded);
        write_string(encoded, out);
      } else {
        write_string(TRIPOD_GET(String), out);
      }
      break;
    case Field::CPPTYPE_MESSAGE:
      write_message(TRIPOD_GET(Message), out);
      break;
  }
#undef TRIPOD_GET
}

void write_map(const Message& message, const Field* field, std::string& out) {
  const auto* reflection = message.GetReflection();
  std::vector<std::string> members(reflection->FieldSize(message, field));
  for (int index = 0; std::string & member : members) {
    const Message& entry = reflection->GetRepeatedMessage(message, field, index++);
    write_element(entry, field->message_type()->map_key(), kSingular, member);
    if (!member.starts_with('"')) member = fmt::format("\"{}\"", member);
    member += ':';
    write_element(entry, field->message_type()->map_value(), kSingular, member);
  }
  std::ranges::sort(members);
  out += fmt::format("{{{}}}", fmt::join(members, ","));
}

void write_value(const Message& message, const Field* field, std::string& out) {
  if (field->is_map()) return write_map(message, field, out);
  if (!field->is_repeated()) return write_element(message, field, kSingular, out);
  out += '[';
  const int size = message.GetReflection()->FieldSize(message, field);
  for (int index = 0; index < size; ++index) {
    if (index > 0) out += ',';
    write_element(message, field, index, out);
  }
  out += ']';
}

void write_message(const Message& message, std::string& out) {
  const auto* type = message.GetDescriptor();
  out += '{';
  for (int index = 0; index < type->field_count(); ++index) {
    const Field* field = type->field(index);
    if (field->has_presence() && !message.GetReflection()->HasField(message, field)) continue;
    out += out.back() == '{' ? "\"" : ",\"";
    out += field->name();
    out += "\":";
    write_value(message, field, out);
  }
  out += '}';
}

}  // namespace

std::string json(const Message& message) {
  std::string out;
  write_message(message, out);
  return out;
}

std::string json(const pb::Report& report) {
  pb::Report whole = report;
  whole.mutable_sample();
  whole.mutable_app();
  whole.mutable_verdict();
  whole.mutable_coverage();
  whole.mutable_usage();
  return json(static_cast<const Message&>(whole));
}

std::string json_string(std::string_view raw) {
  std::string out;
  write_string(raw, out);
  return out;
}

std::string json_value(const Message& message, std::string_view name) {
  std::string out;
  write_value(message, message.GetDescriptor()->FindFieldByName(std::string(name)), out);
  return out;
}

}  // namespace tripod::render
