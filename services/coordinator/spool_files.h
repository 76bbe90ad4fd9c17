// The files in a spool directory. No symbolic link below its root is ever followed.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <string>

#include "base/file.h"

namespace tripod::coordinator {

// Changes whenever a file is written to or replaced. A new hard link does not change it.
struct Stamp {
  ino_t inode = 0;
  off_t size = 0;
  std::int64_t modified = 0;

  static Stamp of(const struct stat& status);
  friend bool operator==(const Stamp&, const Stamp&) = default;
};

// Files are named by their path below the root.
class SpoolFiles {
 public:
  // `data_dir` is passed over if it lies within the spool.
  SpoolFiles(std::filesystem::path root, std::filesystem::path data_dir)
      : root_(std::move(root)), data_dir_(std::move(data_dir)) {}

  // Everything but directories, rejected/, and what copying programs keep while they work.
  Result<std::map<std::string, struct stat>> list() const;

  Result<UniqueFd> open(const std::string& name) const;

  // These two leave a file alone if it no longer has `stamp`.
  Result<> remove(const std::string& name, const Stamp& stamp) const;
  // Moves it to rejected/ beside a file that holds `reason`, and overwrites nothing there.
  Result<> reject(const std::string& name, const Stamp& stamp, const std::string& reason) const;

 private:
  Result<UniqueFd> open_directory(const std::filesystem::path& below_root) const;

  std::filesystem::path root_;
  std::filesystem::path data_dir_;
};

// Whether a process on this host has the file open for writing. False where the kernel will not
// say, as for another user's file.
bool is_being_written(int fd);

// Whether the file is empty, starts with zeros, or is a ZIP or DEX file that lacks its end. It
// compares a few bytes, and leaves all parsing to the extractor.
bool looks_unfinished(int fd, off_t size);

}  // namespace tripod::coordinator
