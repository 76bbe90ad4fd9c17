// Messages as Protobuf JSON.
#pragma once

#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace tripod::pb {
class Report;
}

namespace tripod::render {

// One line, with no line end. Keys are the .proto field names, in the order declared. Zero values
// and empty lists are printed; a message field that is not set is left out. Whatever printable()
// escapes is written as \uXXXX, so the line is safe on a terminal and still parses to the same
// text.
std::string json(const google::protobuf::Message& message);

// As above, and always with `sample`, `app`, `verdict`, `coverage` and `usage`.
std::string json(const pb::Report& report);

// `raw` in quotes, escaped as above.
std::string json_string(std::string_view raw);

// The value of the field `name`, which `message` must have, whether or not it is set.
std::string json_value(const google::protobuf::Message& message, std::string_view name);

}  // namespace tripod::render
