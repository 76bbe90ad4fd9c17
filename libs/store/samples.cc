#include "store/samples.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "store/directory.h"

namespace tripod::store {
namespace {

namespace fs = std::filesystem;

fs::path incoming(const fs::path& data_dir) { return data_dir / "samples" / "incoming"; }

}  // namespace

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

fs::path sample_path(const fs::path& data_dir, std::string_view sha256) {
  return data_dir / "samples" / sha256.substr(0, 2) / sha256;
}

Result<std::vector<std::string>> samples_in_folder(const fs::path& data_dir, unsigned folder) {
  const fs::path path = data_dir / "samples" / fmt::format("{:02x}", folder);
  std::vector<std::string> hashes;
  std::error_code error;
  for (fs::directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
    if (std::string name = at->path().filename(); is_sha256(name))
      hashes.push_back(std::move(name));
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return fail("{}: {}", path.native(), error.message());
  std::ranges::sort(hashes);
  return hashes;
}

Result<std::unique_ptr<SampleWriter>> SampleWriter::create(const fs::path& data_dir) {
  TRIPOD_TRY(make_directories(incoming(data_dir)));
  std::string temporary = incoming(data_dir) / "XXXXXX";
  UniqueFd file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) return fail_errno("cannot create a file in " + incoming(data_dir).native());
  return std::make_unique<SampleWriter>(data_dir, std::move(temporary), std::move(file));
}

SampleWriter::SampleWriter(fs::path data_dir, std::string temporary, UniqueFd file)
    : data_dir_(std::move(data_dir)), temporary_(std::move(temporary)), file_(std::move(file)) {}

SampleWriter::~SampleWriter() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

Result<> SampleWriter::add(Bytes bytes) {
  hash_.add(bytes);
  size_ += bytes.size();
  const Result<> written = write_all(file_.get(), as_text(bytes));
  return written ? written : fail("{}: {}", data_dir_.native(), written.error().message);
}

const std::string& SampleWriter::sha256() {
  if (sha256_.empty()) sha256_ = hash_.finish();
  return sha256_;
}

Result<StoredSample> SampleWriter::commit() {
  StoredSample sample{sha256(), size_};
  const fs::path path = sample_path(data_dir_, sample.sha256);
  std::error_code absent;
  if (fs::file_size(path, absent) != size_ || utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) {
    TRIPOD_TRY(make_directories(path.parent_path()));
    if (fsync(file_.get()) != 0 || rename(temporary_.c_str(), path.c_str()) != 0) {
      return fail_errno("cannot store " + path.native());
    }
    temporary_.clear();
  }
  // Also for bytes that were there: whoever renamed them in may not have got this far.
  TRIPOD_TRY(sync_directory(path.parent_path()));
  return sample;
}

Result<StoredSample> add_sample(const fs::path& data_dir, int fd, const std::stop_token& stop) {
  const auto writer = TRIPOD_TRY(SampleWriter::create(data_dir));
  std::array<std::uint8_t, 1 << 17> block;
  while (!stop.stop_requested()) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(fd, block.data(), block.size()));
    if (size < 0) return fail_errno("cannot read");
    if (size == 0) return writer->commit();
    TRIPOD_TRY(writer->add(Bytes(block).first(size)));
  }
  return fail("interrupted");
}

void sweep_incoming(const fs::path& data_dir) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(incoming(data_dir), ignored)) {
    if (entry.last_write_time(ignored) < long_ago) fs::remove(entry.path(), ignored);
  }
}

}  // namespace tripod::store
