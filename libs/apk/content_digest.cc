#include "apk/content_digest.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "apk/crypto.h"
#include "base/parallel.h"

namespace tripod::apk {
namespace {

using Sections = std::array<Bytes, 3>;

constexpr std::size_t kChunkSize = 1 << 20;
constexpr std::size_t kPageSize = 4096;
constexpr std::size_t kDirectoryOffsetField = 16;

template <class T>
std::string little_endian(T value) {
  std::string bytes(sizeof value, '\0');
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

std::vector<Bytes> cut(Bytes bytes, std::size_t size) {
  std::vector<Bytes> pieces;
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    pieces.push_back(bytes.subspan(at, std::min(size, bytes.size() - at)));
  }
  return pieces;
}

std::string chunked_digest(Hash hash, const Sections& sections) {
  std::vector<Bytes> chunks;
  for (const Bytes section : sections) {
    std::ranges::copy(cut(section, kChunkSize), std::back_inserter(chunks));
  }
  std::vector<std::string> digests(chunks.size());
  parallel_for(chunks.size(), [&](std::size_t i) {
    const std::string header = '\xa5' + little_endian<std::uint32_t>(chunks[i].size());
    digests[i] = digest_of(hash, {as_bytes(header), chunks[i]});
  });
  std::string all = '\x5a' + little_endian<std::uint32_t>(chunks.size());
  for (const std::string& digest : digests) all += digest;
  return digest_of(hash, {as_bytes(all)});
}

// The salted hash of each page of `bytes`, the last filled with zeros.
std::string hash_pages(Bytes bytes) {
  static constexpr std::array<std::uint8_t, kPageSize> kZeros{};
  const Bytes zeros = kZeros;
  std::string hashes;
  for (const Bytes page : cut(bytes, kPageSize)) {
    hashes += digest_of(Hash::kSha256, {zeros.first(8), page, zeros.subspan(page.size())});
  }
  return hashes;
}

// The root of a tree of page hashes, and then the size of what it covers.
std::string verity_digest(const Sections& sections) {
  // A signer pads the first section to whole pages.
  if (sections[0].size() % kPageSize != 0) return "";
  const std::string tail = std::string(as_text(sections[1])).append(as_text(sections[2]));
  const std::vector<Bytes> chunks = cut(sections[0], kChunkSize);
  std::vector<std::string> hashes(chunks.size());
  parallel_for(chunks.size(), [&](std::size_t i) { hashes[i] = hash_pages(chunks[i]); });
  std::string level;
  for (const std::string& part : hashes) level += part;
  level += hash_pages(as_bytes(tail));
  while (level.size() > kPageSize) level = hash_pages(as_bytes(level));
  return hash_pages(as_bytes(level)) +
         little_endian<std::uint64_t>(sections[0].size() + tail.size());
}

}  // namespace

std::string content_digest(ContentDigest kind, const archive::Zip& zip,
                           std::uint64_t block_offset) {
  const Bytes file = zip.file().bytes();
  const archive::Directory& directory = zip.directory();
  // The end record is signed as it was before the block moved the directory.
  std::string end(as_text(file.subspan(directory.end_record)));
  end.replace(kDirectoryOffsetField, 4, little_endian<std::uint32_t>(block_offset));
  const Sections sections = {file.first(block_offset),
                             file.first(directory.end_record).subspan(directory.offset),
                             as_bytes(end)};
  if (kind == ContentDigest::kVeritySha256) return verity_digest(sections);
  return chunked_digest(kind == ContentDigest::kChunkedSha256 ? Hash::kSha256 : Hash::kSha512,
                        sections);
}

}  // namespace tripod::apk
