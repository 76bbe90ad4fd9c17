#include "coordinator/spool_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <set>
#include <vector>

#include "base/byte_reader.h"
#include "base/lower_case.h"
#include "base/text.h"

namespace tripod::coordinator {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRejected = "rejected";
constexpr int kDirectoryFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
// Leaves room for a number and ".reason.txt" within a file name's 255 bytes.
constexpr std::size_t kMaxRejectedName = 200;

constexpr auto kTemporarySuffixes =
    std::to_array<std::string_view>({".part", ".partial", ".filepart", ".crdownload", ".opdownload",
                                     ".download", ".tmp", ".temp", ".aria2"});

// Firefox and aria2 create the final name at once, and keep a companion beside it until the end.
bool is_in_transit(const std::string& name, const std::set<std::string>& neighbours) {
  if (name.starts_with('.')) return true;
  const std::string lower = lower_case(name);
  return std::ranges::any_of(kTemporarySuffixes, [&](auto end) { return lower.ends_with(end); }) ||
         neighbours.contains(name + ".part") || neighbours.contains(name + ".aria2");
}

std::set<std::string> names_in(const UniqueFd& directory) {
  std::set<std::string> names;
  const auto close_stream = [](DIR* stream) { closedir(stream); };
  const std::unique_ptr<DIR, decltype(close_stream)> stream(
      fdopendir(fcntl(directory.get(), F_DUPFD_CLOEXEC, 0)));
  if (!stream) return names;
  while (const dirent* entry = readdir(stream.get())) names.emplace(entry->d_name);
  return names;
}

bool has_stamp(const UniqueFd& directory, const fs::path& name, const Stamp& stamp) {
  struct stat status{};
  return fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         Stamp::of(status) == stamp;
}

std::string read_at(int fd, off_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(0, TEMP_FAILURE_RETRY(pread(fd, bytes.data(), size, offset))));
  return bytes;
}

// The record's comment must reach exactly to the end: an archive that is cut short may well hold
// the end record of one inside it.
bool has_zip_end(int fd, off_t size) {
  constexpr std::string_view kMagic = "PK\5\6";
  constexpr off_t kRecordBytes = 22;
  const off_t span = std::min<off_t>(size, kRecordBytes + UINT16_MAX);
  const std::string tail = read_at(fd, size - span, span);
  for (auto at = tail.find(kMagic); at != std::string::npos; at = tail.find(kMagic, at + 1)) {
    ByteReader record(as_bytes(tail), at + kRecordBytes - 2);
    const std::size_t comment_size = record.u16();
    if (record.ok() && comment_size == record.remaining()) return true;
  }
  return false;
}

}  // namespace

Stamp Stamp::of(const struct stat& status) {
  const auto seconds = static_cast<std::uint64_t>(status.st_mtim.tv_sec);
  return {status.st_ino, status.st_size,
          static_cast<std::int64_t>(seconds * 1'000'000'000 + status.st_mtim.tv_nsec)};
}

Result<UniqueFd> SpoolFiles::open_directory(const fs::path& below_root) const {
  UniqueFd directory = TRIPOD_TRY(open_file(root_, O_RDONLY | O_DIRECTORY));
  for (const fs::path& step : below_root) {
    UniqueFd next(openat(directory.get(), step.c_str(), kDirectoryFlags));
    if (!next) return fail_errno((root_ / below_root).native());
    directory = std::move(next);
  }
  return directory;
}

Result<std::map<std::string, struct stat>> SpoolFiles::list() const {
  struct stat data{};
  stat(data_dir_.c_str(), &data);
  std::map<std::string, struct stat> files;
  for (std::vector<fs::path> folders(1); !folders.empty();) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    const Result<UniqueFd> directory = open_directory(folder);
    if (!directory && folder.empty()) return tl::unexpected(directory.error());
    if (!directory) continue;
    const std::set<std::string> names = names_in(*directory);
    for (const std::string& name : names) {
      struct stat status{};
      if (is_in_transit(name, names) || (folder.empty() && name == kRejected) ||
          fstatat(directory->get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        continue;
      }
      if (!S_ISDIR(status.st_mode)) {
        files.emplace(folder / name, status);
      } else if (status.st_ino != data.st_ino || status.st_dev != data.st_dev) {
        folders.push_back(folder / name);
      }
    }
  }
  return files;
}

Result<UniqueFd> SpoolFiles::open(const std::string& name) const {
  const fs::path path = name;
  const UniqueFd directory = TRIPOD_TRY(open_directory(path.parent_path()));
  UniqueFd file(openat(directory.get(), path.filename().c_str(),
                       O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) return fail_errno("cannot be opened");
  return file;
}

Result<> SpoolFiles::remove(const std::string& name, const Stamp& stamp) const {
  const fs::path path = name;
  const UniqueFd directory = TRIPOD_TRY(open_directory(path.parent_path()));
  if (!has_stamp(directory, path.filename(), stamp)) return {};
  if (unlinkat(directory.get(), path.filename().c_str(), 0) != 0) {
    return fail_errno("cannot be removed");
  }
  return {};
}

Result<> SpoolFiles::reject(const std::string& name, const Stamp& stamp,
                            const std::string& reason) const {
  const fs::path path = name;
  const UniqueFd from = TRIPOD_TRY(open_directory(path.parent_path()));
  if (!has_stamp(from, path.filename(), stamp)) return {};
  mkdir((root_ / kRejected).c_str(), 0777);
  const UniqueFd to = TRIPOD_TRY(open_directory(kRejected));
  const std::string base = shorten(printable(path.filename().native()), kMaxRejectedName);
  for (std::uint64_t copy = 1;; ++copy) {
    const std::string target = copy == 1 ? base : fmt::format("{}.{}", base, copy);
    const std::string note_name = target + ".reason.txt";
    if (faccessat(to.get(), target.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) == 0) continue;
    const UniqueFd note(
        openat(to.get(), note_name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!note && errno == EEXIST) continue;
    if (!note) return fail_errno("cannot be given a reason in rejected/");
    Result<> moved = write_all(note.get(), printable(fmt::format("{}: {}", name, reason)) + "\n");
    if (moved && renameat(from.get(), path.filename().c_str(), to.get(), target.c_str()) != 0) {
      moved = fail_errno("cannot be moved to rejected/");
    }
    if (!moved) unlinkat(to.get(), note_name.c_str(), 0);
    return moved;
  }
}

bool is_being_written(int fd) {
  // A writer that opens the file during the lease causes a signal. This one is ignored by default.
  fcntl(fd, F_SETSIG, SIGURG);
  if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0) {
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return false;
  }
  // NFS and SMB give the same refusal whenever their server has not delegated the file.
  struct statfs system{};
  if (errno != EAGAIN || fstatfs(fd, &system) != 0) return false;
  const auto type = static_cast<std::uint32_t>(system.f_type);
  return type != NFS_SUPER_MAGIC && type != CIFS_SUPER_MAGIC && type != SMB2_SUPER_MAGIC;
}

bool looks_unfinished(int fd, off_t size) {
  constexpr std::size_t kDexSizeOffset = 32;
  const std::string head = read_at(fd, 0, kDexSizeOffset + 4);
  if (head.size() < 4 || head.find_first_not_of('\0') == std::string::npos) return true;
  if (head.starts_with("PK")) return !has_zip_end(fd, size);
  if (!head.starts_with("dex\n")) return false;
  ByteReader header(as_bytes(head), kDexSizeOffset);
  return header.u32() > size || !header.ok();
}

}  // namespace tripod::coordinator
