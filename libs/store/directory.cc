#include "store/directory.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>

#include "base/file.h"
#include "store/timestamp.h"

namespace tripod::store {

namespace fs = std::filesystem;

Result<> prepare_data_dir(const fs::path& data_dir) {
  TRIPOD_TRY(make_directories(data_dir));
  if (TRIPOD_TRY(read_format(data_dir)) != 0) return {};
  // Not truncated, so that programs which start together all write the same bytes.
  const UniqueFd file = TRIPOD_TRY(open_file(data_dir / "format", O_WRONLY | O_CREAT));
  return write_all(file.get(), fmt::format("{}\n", kFormat));
}

Result<unsigned> read_format(const fs::path& data_dir) {
  const fs::path marker = data_dir / "format";
  std::error_code unreadable;
  const std::string text = fs::exists(marker, unreadable) ? TRIPOD_TRY(read_file(marker)) : "";
  if (text.empty()) return 0;
  unsigned format = 0;
  std::from_chars(text.data(), text.data() + text.size(), format);
  if (format == 0) {
    return fail("{} is not a Tripod data directory: its file 'format' holds no version number",
                data_dir.native());
  }
  if (format != kFormat) {
    return fail(
        "the store in {} has format {}, and this Tripod reads format {}; use {} Tripod or "
        "another --data-dir",
        data_dir.native(), format, kFormat, format > kFormat ? "a newer" : "an older");
  }
  return format;
}

fs::path database_path(const fs::path& data_dir) { return data_dir / "store"; }

fs::path restored_path(const fs::path& data_dir) { return data_dir / "store.restored"; }

Result<> adopt_restored(const fs::path& data_dir) {
  const fs::path restored = restored_path(data_dir);
  if (access(restored.c_str(), F_OK) != 0) return {};
  const fs::path current = database_path(data_dir);
  const fs::path aside = data_dir / ("store.replaced-" + timestamp());
  if ((rename(current.c_str(), aside.c_str()) != 0 && errno != ENOENT) ||
      rename(restored.c_str(), current.c_str()) != 0) {
    return fail_errno("cannot put the restored store in place");
  }
  return sync_directory(data_dir);
}

Result<> replace_file(const fs::path& path, std::string_view bytes) {
  const std::string temporary = path.native() + ".new";
  const UniqueFd file = TRIPOD_TRY(open_file(temporary, O_WRONLY | O_CREAT | O_TRUNC));
  TRIPOD_TRY(write_all(file.get(), bytes));
  if (fsync(file.get()) != 0 || rename(temporary.c_str(), path.c_str()) != 0) {
    return fail_errno("cannot write " + path.native());
  }
  return sync_directory(path.parent_path());
}

Result<> make_directories(const fs::path& path) {
  std::error_code unreadable;
  if (path.empty() || fs::is_directory(path, unreadable)) return {};
  TRIPOD_TRY(make_directories(path.parent_path()));
  if (mkdir(path.c_str(), 0700) != 0) {
    const auto failure = fail_errno("cannot create the directory " + path.native());
    if (!fs::is_directory(path, unreadable)) return failure;
  }
  return sync_directory(path / "..");
}

Result<> sync_directory(const fs::path& path) {
  const UniqueFd directory = TRIPOD_TRY(open_file(path, O_RDONLY | O_DIRECTORY));
  // Some network file systems cannot sync a directory, and need not.
  if (fsync(directory.get()) != 0 && errno != EINVAL) return fail_errno(path.native());
  return {};
}

}  // namespace tripod::store
