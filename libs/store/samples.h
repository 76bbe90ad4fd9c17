// Samples, kept as files under their SHA-256. Any process may add one; none of this needs RocksDB.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"

namespace tripod::store {

struct StoredSample {
  std::string sha256;
  std::uint64_t size = 0;
};

// Whether `text` is a hash as the store writes it, and so safe in a path.
bool is_sha256(std::string_view text);

std::filesystem::path sample_path(const std::filesystem::path& data_dir, std::string_view sha256);

// The hashes of the samples in one folder, sorted.
inline constexpr unsigned kSampleFolders = 256;
Result<std::vector<std::string>> samples_in_folder(const std::filesystem::path& data_dir,
                                                   unsigned folder);

// Streams one sample into the store. Destroyed before commit(), it leaves nothing behind.
class SampleWriter {
 public:
  static Result<std::unique_ptr<SampleWriter>> create(const std::filesystem::path& data_dir);
  SampleWriter(std::filesystem::path data_dir, std::string temporary, UniqueFd file);
  ~SampleWriter();

  Result<> add(Bytes bytes);

  // Nothing may be added after this.
  const std::string& sha256();

  // The sample is durable once this succeeds. Bytes that are already stored are not kept twice, but
  // their file's time becomes now, from which retention counts.
  Result<StoredSample> commit();

 private:
  std::filesystem::path data_dir_;
  std::string temporary_;
  UniqueFd file_;
  Sha256 hash_;
  std::string sha256_;
  std::uint64_t size_ = 0;
};

// Stores what is left to read from `fd`.
Result<StoredSample> add_sample(const std::filesystem::path& data_dir, int fd,
                                const std::stop_token& stop = {});

// Removes what writers that were killed long ago left behind.
void sweep_incoming(const std::filesystem::path& data_dir);

}  // namespace tripod::store
