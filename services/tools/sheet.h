// Tables as spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tripod::tools {

struct SheetRow {
  std::size_t line = 0;            // Where it starts, from 1.
  std::vector<std::string> cells;  // Trimmed.
};

// The header, and the rows below it that are neither empty nor a comment after '#'. The header is
// the first line that has the cell `column`, in any case, and it shows whether tabs, commas or
// semicolons part the cells. They may be quoted as in RFC 4180. With no header, there are no rows.
Result<std::vector<SheetRow>> read_sheet(std::string_view text, std::string_view column);

}  // namespace tripod::tools
