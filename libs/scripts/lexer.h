// Finds the strings in source text without parsing it.
#pragma once

#include "scripts/readers.h"

namespace tripod::scripts {

// `raw` lies within the text. It is a literal between its quotes, or the name of a member.
struct Token {
  std::string_view raw;
  Role role = Role::kValue;
  bool has_escapes = false;
};

// Visits them in order, in time that is linear in the text. Comments hold none. Returns how much
// of the text is a program, and not markup.
std::size_t each_token(std::string_view text, Syntax syntax,
                       const std::function<void(Token)>& visit);

std::string unescape(std::string_view raw, Syntax syntax);

}  // namespace tripod::scripts
