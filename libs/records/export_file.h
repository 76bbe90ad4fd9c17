// The file that `tripod export` writes. It streams both ways, so it may be a pipe.
#pragma once

#include <filesystem>
#include <functional>

#include "base/result.h"
#include "proto/transfer.pb.h"

namespace tripod::records {

// `fd` must outlive each of these.
class ExportWriter {
 public:
  explicit ExportWriter(int fd) : fd_(fd) {}

  Result<> begin();
  Result<> add(const pb::ExportFrame& frame);
  // False if the store does not have the sample's bytes.
  Result<bool> add_file(const std::filesystem::path& data_dir, const std::string& sha256);

 private:
  int fd_;
};

class ExportReader {
 public:
  explicit ExportReader(int fd) : fd_(fd) {}

  // An Error if it is no export, or one of a newer format.
  Result<> begin();
  // An Error if the file is damaged or ends here. After a `file`, call read_bytes().
  Result<pb::ExportFrame> next();
  Result<> read_bytes(std::uint64_t size, const std::function<Result<>(std::string_view)>& take);
  // After an `end`: false at the end of the file, and otherwise as begin().
  Result<bool> begin_another();

 private:
  // Shorter only at the end of the file.
  Result<std::string> read_some(std::size_t size);

  int fd_;
  std::uint64_t offset_ = 0;
};

}  // namespace tripod::records
