#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace tripod {

UniqueFd::~UniqueFd() {
  if (fd_ >= 0) close(fd_);
}

Result<UniqueFd> open_file(const std::filesystem::path& path, int flags, mode_t mode) {
  UniqueFd file(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) return fail_errno(path.native());
  return file;
}

Result<> write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (written < 0) return fail_errno("cannot write");
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return {};
}

Result<std::string> read_file(const std::filesystem::path& path) {
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_RDONLY));
  std::string content;
  std::array<char, 1 << 16> block;
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), block.data(), block.size()));
    if (size < 0) return fail_errno(path.native());
    if (size == 0) return content;
    content.append(block.data(), static_cast<std::size_t>(size));
  }
}

Result<> write_file(const std::filesystem::path& path, std::string_view bytes) {
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_WRONLY | O_CREAT | O_TRUNC));
  return write_all(file.get(), bytes);
}

}  // namespace tripod
