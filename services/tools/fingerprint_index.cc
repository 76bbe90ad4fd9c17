#include "tools/fingerprint_index.h"

#include <faiss/utils/hamming.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "knowledge/one_thread.h"
#include "proto/similar.pb.h"
#include "verdict/kinship.h"

namespace tripod::tools {
namespace {

using verdict::kFingerprintBytes;

// The file starts with a block that holds the size of a LogMark and the mark. The rows follow.
off_t offset_of(std::uint64_t row) { return static_cast<off_t>((row + 1) * kFingerprintBytes); }

pb::LogMark read_mark(Bytes file) {
  pb::LogMark mark;
  const bool is_sound = file.size() >= kFingerprintBytes &&
                        mark.ParseFromArray(&file[1], file[0]) &&
                        mark.rows() < file.size() / kFingerprintBytes;
  return is_sound ? mark : pb::LogMark();
}

Result<> write_at(int fd, off_t offset, std::string_view bytes) {
  if (lseek(fd, offset, SEEK_SET) < 0) return fail_errno("cannot seek");
  return write_all(fd, bytes);
}

// The mark goes last, so that it never promises rows that a crash has lost.
Result<> write_mark(int fd, const pb::LogMark& mark) {
  if (fdatasync(fd) != 0) return fail_errno("cannot write");
  std::string block = static_cast<char>(mark.ByteSizeLong()) + mark.SerializeAsString();
  block.resize(kFingerprintBytes);
  return write_at(fd, 0, block);
}

Result<Buffer> update(client::Session& session, int fd) {
  if (TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0) return fail_errno("cannot lock");
  pb::FingerprintsRequest request;
  *request.mutable_after() = read_mark(TRIPOD_TRY(Buffer::map(fd)).bytes());
  bool changed = request.after().rows() == 0;
  while (true) {
    const auto page = TRIPOD_TRY(session.ask<pb::Fingerprints>(request));
    if (page.first() < request.after().rows()) TRIPOD_TRY(write_mark(fd, {}));
    *request.mutable_after() = page.reached();
    if (page.codes().empty()) break;
    TRIPOD_TRY(write_at(fd, offset_of(page.first()), page.codes()));
    changed = true;
  }
  if (changed) TRIPOD_TRY(write_mark(fd, request.after()));
  const Buffer file = TRIPOD_TRY(Buffer::map(fd));
  return file.share(
      file.bytes().subspan(kFingerprintBytes, request.after().rows() * kFingerprintBytes));
}

}  // namespace

Result<FingerprintIndex> FingerprintIndex::open(client::Session& session) {
  TRIPOD_TRY(session.connection());
  const std::string path = session.settings().data_dir() + "/fingerprints.cache";
  UniqueFd file = TRIPOD_TRY(open_file(path, O_RDWR | O_CREAT));
  Result<Buffer> codes = update(session, file.get());
  if (!codes) return fail("{}: {}", path, codes.error().message);
  return FingerprintIndex(std::move(file), *std::move(codes));
}

// Places that differ do so in half of their bits, so the Hamming distance orders rows as the
// similarity does, but for a little noise.
std::vector<FingerprintIndex::Match> FingerprintIndex::nearest(std::string_view fingerprint,
                                                               std::size_t count) const {
  const std::size_t rows = codes_.size() / kFingerprintBytes;
  count = std::min(count, rows);
  if (count == 0) return {};
  std::vector<std::int64_t> found(count);
  std::vector<int> distances(count);
  faiss::int_maxheap_array_t heap{1, count, found.data(), distances.data()};
  knowledge::search_on_this_thread();
  faiss::hammings_knn_hc(&heap, as_bytes(fingerprint).data(), codes_.bytes().data(), rows,
                         kFingerprintBytes, 1);
  std::vector<Match> matches;
  for (const std::uint64_t row : found) {
    const Bytes code = codes_.bytes().subspan(row * kFingerprintBytes, kFingerprintBytes);
    matches.push_back({row, verdict::similarity(fingerprint, as_text(code))});
  }
  std::ranges::sort(matches, {}, [](const Match& m) { return std::pair(-m.similarity, m.row); });
  return matches;
}

}  // namespace tripod::tools
