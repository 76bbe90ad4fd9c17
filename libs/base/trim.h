// Taking blanks off text that was typed or pasted.
#pragma once

#include <string_view>
#include <utility>

namespace tripod {

// Without white space, no-break spaces and byte order marks at either end.
inline std::string_view trim(std::string_view text) {
  for (auto before = std::string_view::npos; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\xc2\xa0", "\xef\xbb\xbf"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

}  // namespace tripod
