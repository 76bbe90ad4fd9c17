// Making a sample's bytes safe to carry and to show.
#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"

namespace tripod {

// `raw` as valid UTF-8, which Protobuf and JSON demand. It reads Android's dialect too: encoded
// surrogate pairs are joined, and C0 80 is NUL. Nothing is dropped: a lone surrogate becomes the
// text \ud800 and any other bad byte \xff.
std::string to_utf8(std::string_view raw);

// to_utf8(raw) on one line, with controls, direction marks and invisible characters written as
// escapes, so that it cannot steer a terminal or forge a line of a log or a prompt.
std::string printable(std::string_view raw);

// Valid UTF-8 `text`, cut at a character to at most `max_bytes` and then marked with "...".
std::string shorten(std::string_view text, std::size_t max_bytes);

std::string hex(Bytes bytes);

}  // namespace tripod
