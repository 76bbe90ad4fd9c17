#include "records/export_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "store/directory.h"
#include "store/samples.h"

namespace tripod::records {
namespace {

constexpr std::string_view kFirstLine = "Tripod export\n";
constexpr std::size_t kCheckDigits = 16;
constexpr std::size_t kHeadBytes = sizeof(std::uint32_t) + kCheckDigits;
constexpr std::size_t kMaxFrameBytes = 1 << 30;
constexpr std::size_t kBlockBytes = 1 << 20;

std::string check_digits(std::string_view body) {
  return sha256(as_bytes(body)).substr(0, kCheckDigits);
}

}  // namespace

Result<> ExportWriter::begin() {
  TRIPOD_TRY(write_all(fd_, kFirstLine));
  pb::ExportFrame frame;
  frame.set_format(store::kFormat);
  return add(frame);
}

Result<> ExportWriter::add(const pb::ExportFrame& frame) {
  if (frame.ByteSizeLong() > kMaxFrameBytes)
    return fail("one sample's records pass the limit of 1 GiB");
  const std::string body = frame.SerializeAsString();
  const auto size = static_cast<std::uint32_t>(body.size());
  TRIPOD_TRY(write_all(
      fd_, std::string(reinterpret_cast<const char*>(&size), sizeof size) + check_digits(body)));
  return write_all(fd_, body);
}

Result<bool> ExportWriter::add_file(const std::filesystem::path& data_dir,
                                    const std::string& sha256) {
  const std::filesystem::path path = store::sample_path(data_dir, sha256);
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) return false;
  if (!file) return fail_errno(path.native());
  const Buffer content = TRIPOD_TRY(Buffer::map(file.get()));
  pb::ExportFrame frame;
  frame.mutable_file()->set_sha256(sha256);
  frame.mutable_file()->set_size(content.size());
  TRIPOD_TRY(add(frame));
  TRIPOD_TRY(write_all(fd_, as_text(content.bytes())));
  return true;
}

Result<> ExportReader::begin() {
  if (TRIPOD_TRY(begin_another())) return {};
  return fail("it is empty");
}

Result<bool> ExportReader::begin_another() {
  const std::string start = TRIPOD_TRY(read_some(kFirstLine.size()));
  if (start.empty()) return false;
  if (start != kFirstLine) {
    return fail(
        "it is not what 'tripod export' writes; if it is compressed, pipe it into 'tripod import "
        "-'");
  }
  const std::uint32_t format = TRIPOD_TRY(next()).format();
  if (format <= store::kFormat) return true;
  return fail("it has format {}, and this Tripod reads format {}; use a newer Tripod", format,
              store::kFormat);
}

Result<pb::ExportFrame> ExportReader::next() {
  const std::uint64_t start = offset_;
  std::string head;
  std::string body;
  const auto into = [](std::string& text) {
    return [&text](std::string_view block) { return text += block, Result<>(); };
  };
  TRIPOD_TRY(read_bytes(kHeadBytes, into(head)));
  const std::uint32_t size = ByteReader(as_bytes(head)).u32();
  if (size <= kMaxFrameBytes) TRIPOD_TRY(read_bytes(size, into(body)));
  pb::ExportFrame frame;
  if (!head.ends_with(check_digits(body)) || !frame.ParseFromString(body) ||
      (frame.has_file() && !store::is_sha256(frame.file().sha256()))) {
    return fail("it is damaged at byte {}", start);
  }
  return frame;
}

Result<> ExportReader::read_bytes(std::uint64_t size,
                                  const std::function<Result<>(std::string_view)>& take) {
  while (size > 0) {
    const std::string block = TRIPOD_TRY(read_some(std::min<std::uint64_t>(size, kBlockBytes)));
    if (block.empty()) return fail("it is cut short at byte {}", offset_);
    size -= block.size();
    TRIPOD_TRY(take(block));
  }
  return {};
}

Result<std::string> ExportReader::read_some(std::size_t size) {
  std::string block(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd_, block.data() + filled, size - filled));
    if (count < 0) return fail_errno("cannot read");
    if (count == 0) break;
    filled += count;
  }
  offset_ += filled;
  block.resize(filled);
  return block;
}

}  // namespace tripod::records
