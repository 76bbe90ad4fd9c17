#include "coordinator/pieces.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

namespace tripod::coordinator {
namespace {

// Small enough that a heartbeat behind a few of them is not late, even on a slow link.
constexpr std::size_t kPieceBytes = 512 << 10;

Result<std::string> read_at(const std::filesystem::path& path, std::uint64_t offset) {
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_RDONLY));
  std::string bytes(kPieceBytes, '\0');
  for (std::size_t size = 0; size < bytes.size();) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        pread(file.get(), &bytes[size], bytes.size() - size, static_cast<off_t>(offset + size)));
    if (got < 0) return fail_errno(path.native());
    if (got == 0) bytes.resize(size);
    size += got;
  }
  return bytes;
}

}  // namespace

pb::Piece read_piece(const std::filesystem::path& file, pb::Piece wanted) {
  if (Result<std::string> bytes = read_at(file, wanted.offset())) {
    wanted.set_last(bytes->size() < kPieceBytes);
    wanted.set_data(*std::move(bytes));
  } else {
    wanted.set_error(to_utf8(bytes.error().message));
  }
  return wanted;
}

}  // namespace tripod::coordinator
