#include "extract/other_hashes.h"

// As in base/hash.cc, the EVP interface would cost milliseconds and open a file.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <array>

#include "base/text.h"

namespace tripod::extract {
namespace {

// Less than this is hashed in the time that it takes to start a thread.
constexpr std::size_t kWorthAThread = 128 << 10;

std::string md5_of(Bytes bytes) {
  MD5_CTX state;
  std::array<std::uint8_t, MD5_DIGEST_LENGTH> digest{};
  MD5_Init(&state);
  MD5_Update(&state, bytes.data(), bytes.size());
  MD5_Final(digest.data(), &state);
  return hex(digest);
}

std::string sha1_of(Bytes bytes) {
  SHA_CTX state;
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1_Init(&state);
  SHA1_Update(&state, bytes.data(), bytes.size());
  SHA1_Final(digest.data(), &state);
  return hex(digest);
}

}  // namespace

std::future<pb::Sample> other_hashes(Buffer content) {
  const auto how = content.size() < kWorthAThread ? std::launch::deferred : std::launch::async;
  return std::async(how, [how, content = std::move(content)] {
    auto sha1 = std::async(how, sha1_of, content.bytes());
    pb::Sample sample;
    sample.set_md5(md5_of(content.bytes()));
    sample.set_sha1(sha1.get());
    return sample;
  });
}

}  // namespace tripod::extract
