// The files that the paths on a command line stand for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/file.h"

namespace tripod::client {

struct Input {
  std::string path;
  bool named = true;  // Given by the user, and not just met in a directory.
  std::string error;  // It is a directory that cannot be listed.
};

// In the order given, with the regular files under each directory in the order of their names.
// Within a directory, links to files are followed and links to directories are not, and `data_dir`
// is passed over.
std::vector<Input> find_inputs(const std::vector<std::string>& paths,
                               const std::filesystem::path& data_dir);

// For reading, if it may hold a sample. The error does not name the path.
Result<UniqueFd> open_input(const Input& input);

// A file, a pipe, or "-" for standard input. The errors of these two do not name it either.
Result<UniqueFd> open_stream(const std::string& name);
Result<std::string> read_stream(const std::string& name, std::size_t max_bytes);

}  // namespace tripod::client
