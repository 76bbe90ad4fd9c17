#include "client/inputs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace tripod::client {
namespace {

namespace fs = std::filesystem;

void walk(const fs::path& directory, const fs::path& data_dir, std::vector<Input>& inputs) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator at(directory, error), end; !error && at != end; at.increment(error)) {
    entries.push_back(*at);
  }
  if (error) inputs.push_back({.path = directory, .error = error.message()});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (!entry.is_symlink(error) && entry.is_directory(error)) {
      if (!fs::equivalent(entry, data_dir, error)) walk(entry, data_dir, inputs);
    } else if (entry.is_regular_file(error) || error) {
      inputs.push_back({.path = entry.path(), .named = false});
    }
  }
}

}  // namespace

std::vector<Input> find_inputs(const std::vector<std::string>& paths, const fs::path& data_dir) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    if (std::error_code unreadable; fs::is_directory(path, unreadable)) {
      walk(path, data_dir, inputs);
    } else {
      inputs.push_back({.path = path});
    }
  }
  return inputs;
}

Result<UniqueFd> open_input(const Input& input) {
  if (!input.error.empty()) return fail("{}", input.error);
  if (input.path == "-") return open_stream(input.path);
  // Without O_NONBLOCK, a named pipe that has no writer would hang the command.
  UniqueFd file(open(input.path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file && input.path.find("://") != std::string::npos) {
    return fail("Tripod fetches nothing; download it, and name the file");
  }
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) {
    return fail("{}", std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
    return fail("not a file, a directory or a pipe");
  }
  fcntl(file.get(), F_SETFL, 0);
  return file;
}

Result<UniqueFd> open_stream(const std::string& name) {
  // Unlike a sample's, this pipe is worth waiting for.
  UniqueFd file(name == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                            : open(name.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC));
  if (!file) return fail("{}", std::generic_category().message(errno));
  return file;
}

Result<std::string> read_stream(const std::string& name, std::size_t max_bytes) {
  const UniqueFd file = TRIPOD_TRY(open_stream(name));
  std::string text;
  std::array<char, 1 << 16> block;
  while (const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), block.data(), block.size()))) {
    if (size < 0) return fail("{}", std::generic_category().message(errno));
    if (text.size() + size > max_bytes)
      return fail("it is longer than the limit of {} MiB", max_bytes >> 20);
    text.append(block.data(), size);
  }
  return text;
}

}  // namespace tripod::client
