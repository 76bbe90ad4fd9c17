// A written report's bytes as text.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace tripod::audit {

inline constexpr std::size_t kMaxReportBytes = 16 << 20;

// UTF-8 with \n, from UTF-8, UTF-16 or Windows-1252 with any line ends. A PDF, a word processor's
// file or a web page is an error that says how to save it.
Result<std::string> decode(std::string_view bytes);

}  // namespace tripod::audit
