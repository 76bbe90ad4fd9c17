// YAML read against a Protobuf message as its schema. Settings, rules and catalogues all come in
// through here.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.h"

namespace google::protobuf {
class Message;
class FieldDescriptor;
}  // namespace google::protobuf

namespace tripod {

// Sets the fields that `text` names and leaves the others. A key is a field's name and an enum
// value its name. A list replaces the one that was there, and a single value stands for a list of
// one. A key with no value is passed over.
//
// An unknown or repeated key, or a value of the wrong type, is an error that starts "`name`:LINE:".
Result<> read_yaml(std::string_view text, std::string_view name,
                   google::protobuf::Message& message);

Result<> read_yaml_file(const std::filesystem::path& path, google::protobuf::Message& message);

// Sets one scalar field from text, or adds to a repeated one. The error says what was expected.
Result<> set_field(google::protobuf::Message& message,
                   const google::protobuf::FieldDescriptor& field, const std::string& text);

}  // namespace tripod
