// Files that list paths, one a line, as editors, shells and file managers write them.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace tripod::client {

// `list` is a file, or "-" for standard input. It may be UTF-8 or UTF-16, with any line ends or
// with NULs between paths. A line that names a file as it stands is taken so. Otherwise blank lines
// and comments are passed over, and spaces, quotes, "file://" and the hash of a line from sha256sum
// come off. A relative path is looked for in the working directory, and then beside the list.
Result<std::vector<std::string>> read_path_list(const std::string& list);

}  // namespace tripod::client
