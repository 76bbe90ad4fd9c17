// Text files as editors, shells and spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod {

// As UTF-8. `encoding` is as iconv names it.
Result<std::string> from_encoding(std::string_view bytes, const char* encoding);

// Without its byte order mark, and as UTF-8 if that mark is UTF-16's. Other bytes stay as they are.
Result<std::string> without_byte_order_mark(std::string bytes);

// A line ends with LF, CR LF or CR.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace tripod
