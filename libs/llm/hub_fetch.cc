#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "llm/hub.h"
#include "llm/hub_request.h"

namespace tripod::llm {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kReadBytes = 1 << 20;

Result<std::string> hash_of(const fs::path& path, const Progress& progress) {
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_RDONLY));
  std::vector<std::uint8_t> piece(kReadBytes);
  Sha256 hash;
  for (std::uint64_t done = 0;;) {
    const ssize_t size = read(file.get(), piece.data(), piece.size());
    if (size < 0) return fail_errno(path.native());
    if (size == 0) return hash.finish();
    hash.add({piece.data(), static_cast<std::size_t>(size)});
    progress(done += size, true);
  }
}

// The part of a file that is here so far.
class Part {
 public:
  Part(const HubFile& file, int fd, const Progress& progress)
      : file_(file), fd_(fd), progress_(progress), size_(lseek(fd, 0, SEEK_END)) {}

  std::uint64_t size() const { return size_; }

  Result<> complete(const Hub& hub) {
    if (size_ > file_.size) TRIPOD_TRY(restart());
    // Only tries that bring nothing new count towards giving up.
    for (std::uint64_t furthest = size_; size_ < file_.size; furthest = size_) {
      const Result<HttpResponse> response = ask_hub(file_.name, [&] { return fetch_rest(hub); });
      if (size_ > furthest && !refused_) continue;
      TRIPOD_TRY(response);
      return fail("{}: the hub sent fewer bytes than it said", file_.name);
    }
    return {};
  }

 private:
  Result<HttpResponse> fetch_rest(const Hub& hub) {
    HttpRequest request{.url = file_.url, .bearer_token = hub.token};
    if (size_ > 0) request.headers.push_back(fmt::format("Range: bytes={}-", size_));
    bool is_first = true;
    Result<HttpResponse> response =
        stream(request, [&](int status, std::string_view bytes) -> Result<> {
          constexpr int kPartialContent = 206;
          if (std::exchange(is_first, false) && status != kPartialContent) TRIPOD_TRY(restart());
          if (bytes.size() > file_.size - size_)
            return fail("the hub sent more bytes than it said");
          TRIPOD_TRY(write_all(fd_, bytes));
          progress_(size_ += bytes.size(), false);
          return {};
        });
    refused_ = !response;
    return response;
  }

  Result<> restart() {
    size_ = 0;
    if (ftruncate(fd_, 0) != 0) return fail_errno(file_.name);
    return {};
  }

  const HubFile& file_;
  int fd_;
  const Progress& progress_;
  std::uint64_t size_;
  bool refused_ = false;  // By our side, as when the disk is full.
};

Result<> check_room(const fs::path& folder, std::uint64_t bytes) {
  std::error_code unknown;
  const std::uint64_t room = fs::space(folder, unknown).available;
  if (unknown || room >= bytes) return {};
  return fail("{} has {} MiB free, and the model needs {} MiB more; local_model.directory moves it",
              printable(folder.native()), room >> 20, bytes >> 20);
}

Result<> verify(const fs::path& path, const HubFile& file, const Progress& progress) {
  const std::string found = TRIPOD_TRY(hash_of(path, progress));
  if (found != file.sha256) {
    return fail("{} came with the SHA-256 {}, not {}", file.name, found, file.sha256);
  }
  if (!check_gguf(path)) return fail("{} is not a GGUF file", file.name);
  return {};
}

}  // namespace

Result<> check_gguf(const fs::path& file) {
  const UniqueFd fd = TRIPOD_TRY(open_file(file, O_RDONLY | O_NONBLOCK));
  std::array<char, 4> magic{};
  if (read(fd.get(), magic.data(), magic.size()) > 0 && magic == std::array{'G', 'G', 'U', 'F'}) {
    return {};
  }
  return fail("{} is not a GGUF file", printable(file.native()));
}

Result<> fetch(const Hub& hub, const HubFile& file, const fs::path& folder,
               const Progress& progress) {
  const fs::path target = folder / file.name;
  std::error_code error;
  if (fs::exists(target, error)) {
    if (fs::file_size(target, error) == file.size && verify(target, file, progress)) return {};
    return fail("another file is already here as {}; 'tripod model remove {}' makes way", file.name,
                target.stem().native());
  }
  // The hash in its name keeps bytes of one version from being continued with another's.
  const fs::path partial = folder / fmt::format("{}.{}.part", file.name, file.sha256.substr(0, 12));
  const UniqueFd fd = TRIPOD_TRY(open_file(partial, O_WRONLY | O_CREAT | O_APPEND, 0644));
  if (flock(fd.get(), LOCK_EX | LOCK_NB) != 0) {
    return fail("another 'tripod model pull' is fetching {}", file.name);
  }
  Part part(file, fd.get(), progress);
  TRIPOD_TRY(check_room(folder, file.size - std::min(part.size(), file.size)));
  if (const Result<> whole = part.complete(hub); !whole) {
    return fail("{}; the same command goes on from byte {}", whole.error().message, part.size());
  }
  if (const Result<> sound = verify(partial, file, progress); !sound) {
    fs::remove(partial, error);
    return fail("{}, and was discarded", sound.error().message);
  }
  if (fsync(fd.get()) != 0 || rename(partial.c_str(), target.c_str()) != 0) {
    return fail_errno(target.native());
  }
  return {};
}

}  // namespace tripod::llm
