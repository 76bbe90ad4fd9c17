// A sample's names and constants as text that stays on its line and cannot pass for code.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tripod::listing {

// Between two `mark`s and escaped. If it is cut at `max_bytes`, a comment says so.
void put_quoted(std::string& out, std::string_view raw, char mark, std::size_t max_bytes);

// As it is if it is an ASCII identifier and no keyword; else between backticks.
void put_name(std::string& out, std::string_view raw);
bool is_keyword(std::string_view word);

void put_integer(std::string& out, std::int64_t value);

// The constant `bits` as a value of `type`, a descriptor. If that is empty, as an int or a long.
void put_constant(std::string& out, std::int64_t bits, bool is_wide, std::string_view type);

}  // namespace tripod::listing
