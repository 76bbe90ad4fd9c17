#include "apk/signing_block.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "apk/content_digest.h"
#include "apk/crypto.h"
#include "base/byte_reader.h"

namespace tripod::apk {
namespace {

constexpr std::string_view kMagic = "APK Sig Block 42";
constexpr std::size_t kFooterSize = 8 + kMagic.size();
// apksigner's own limit. Each signature costs time that a sample must not multiply.
constexpr std::size_t kMaxSigners = 10;
constexpr std::size_t kMaxAlgorithms = 32;

struct Scheme {
  std::uint32_t id;
  std::string_view name;
  bool has_sdk_range;
};

constexpr std::array kSchemes = {Scheme{0x7109871a, "v2", false}, Scheme{0xf05368c0, "v3", true},
                                 Scheme{0x1b93ad61, "v3.1", true}};

struct Algorithm {
  std::uint32_t id;
  SignatureKind signature;
  ContentDigest content;
};

// In rising order of strength, as Android ranks them.
constexpr auto kAlgorithms = std::to_array<Algorithm>({
    {0x0101, {KeyType::kRsa, Hash::kSha256, true}, ContentDigest::kChunkedSha256},
    {0x0103, {KeyType::kRsa, Hash::kSha256}, ContentDigest::kChunkedSha256},
    {0x0201, {KeyType::kEc, Hash::kSha256}, ContentDigest::kChunkedSha256},
    {0x0301, {KeyType::kDsa, Hash::kSha256}, ContentDigest::kChunkedSha256},
    {0x0421, {KeyType::kRsa, Hash::kSha256}, ContentDigest::kVeritySha256},
    {0x0423, {KeyType::kEc, Hash::kSha256}, ContentDigest::kVeritySha256},
    {0x0425, {KeyType::kDsa, Hash::kSha256}, ContentDigest::kVeritySha256},
    {0x0102, {KeyType::kRsa, Hash::kSha512, true}, ContentDigest::kChunkedSha512},
    {0x0104, {KeyType::kRsa, Hash::kSha512}, ContentDigest::kChunkedSha512},
    {0x0202, {KeyType::kEc, Hash::kSha512}, ContentDigest::kChunkedSha512},
});

Bytes prefixed(ByteReader& reader) { return reader.take(reader.u32()); }

// A signature or a digest, under the id of its algorithm.
struct Tagged {
  std::uint32_t algorithm;
  Bytes bytes;
};

Result<std::vector<Tagged>> read_tagged(Bytes list) {
  std::vector<Tagged> all;
  for (ByteReader reader(list); reader.remaining() > 0;) {
    ByteReader record(prefixed(reader));
    all.push_back({record.u32(), prefixed(record)});
    if (!record.ok() || all.size() > kMaxAlgorithms) return fail("the signer's record is damaged");
  }
  return all;
}

struct Block {
  std::uint64_t offset;
  Bytes pairs;
};

std::optional<Block> find_block(const archive::Zip& zip, Notes& notes) {
  const Bytes before = zip.file().bytes().first(zip.directory().offset);
  if (before.size() < kFooterSize + 8 || !as_text(before).ends_with(kMagic)) return std::nullopt;
  const std::uint64_t size = ByteReader(before.last(kFooterSize)).u64();
  if (size < kFooterSize || size > before.size() - 8 ||
      ByteReader(before.last(size + 8)).u64() != size) {
    notes.quirk("signing/damaged-block", zip.label(), "the signing block has a false size",
                pb::shadowed);
    return std::nullopt;
  }
  return Block{before.size() - size - 8, before.last(size).first(size - kFooterSize)};
}

class Verifier {
 public:
  Verifier(const archive::Zip& zip, std::uint64_t block_offset)
      : zip_(zip), block_offset_(block_offset) {}

  void add_scheme(const Scheme& scheme, Bytes value, std::vector<BlockSigner>& found) {
    ByteReader outer(value);
    ByteReader signers(prefixed(outer));
    std::size_t count = 0;
    do {
      BlockSigner& signer = found.emplace_back(BlockSigner{scheme.name});
      if (auto held = verify(scheme, prefixed(signers), signer.certificate); !held) {
        signer.problem = std::move(held.error().message);
      }
    } while (signers.remaining() > 0 && ++count < kMaxSigners);
  }

  // Whether a v2 signer vouches that the file was signed with v3 too.
  bool expects_v3() const { return expects_v3_; }

 private:
  Result<> verify(const Scheme& scheme, Bytes record, Bytes& certificate) {
    ByteReader signer(record);
    const Bytes signed_data = prefixed(signer);
    const std::uint64_t sdk_range = scheme.has_sdk_range ? signer.u64() : 0;
    const Bytes signature_list = prefixed(signer);
    const Bytes public_key = prefixed(signer);

    ByteReader data(signed_data);
    const Bytes digest_list = prefixed(data);
    ByteReader certificates(prefixed(data));
    certificate = prefixed(certificates);
    const std::uint64_t signed_sdk_range = scheme.has_sdk_range ? data.u64() : 0;
    const Bytes attributes = prefixed(data);
    if (!signer.ok() || !data.ok() || !certificates.ok())
      return fail("the signer's record is damaged");

    const auto signatures = TRIPOD_TRY(read_tagged(signature_list));
    const auto digests = TRIPOD_TRY(read_tagged(digest_list));
    if (!std::ranges::equal(signatures, digests, {}, &Tagged::algorithm, &Tagged::algorithm)) {
      return fail("its signatures and its digests use different algorithms");
    }
    if (sdk_range != signed_sdk_range) return fail("its range of Android versions was altered");
    if (!certifies(certificate, public_key))
      return fail("the certificate is not for the signing key");

    // Android checks only the strongest that it knows.
    for (const Algorithm& algorithm : kAlgorithms | std::views::reverse) {
      const auto signature = std::ranges::find(signatures, algorithm.id, &Tagged::algorithm);
      if (signature == signatures.end()) continue;
      TRIPOD_TRY(verify_signature(algorithm.signature, public_key, signed_data, signature->bytes));
      if (as_text(digests[signature - signatures.begin()].bytes) != digest(algorithm.content)) {
        return fail("the file was changed after it was signed");
      }
      note_attributes(attributes);
      return {};
    }
    return fail("it uses no known signature algorithm");
  }

  void note_attributes(Bytes attributes) {
    constexpr std::uint32_t kAlsoSignedWith = 0xbeeff00d;
    for (ByteReader reader(attributes); reader.remaining() > 0;) {
      ByteReader attribute(prefixed(reader));
      expects_v3_ |= attribute.u32() == kAlsoSignedWith && attribute.u32() == 3;
    }
  }

  const std::string& digest(ContentDigest kind) {
    const auto [place, is_new] = digests_.try_emplace(kind);
    if (is_new) place->second = content_digest(kind, zip_, block_offset_);
    return place->second;
  }

  const archive::Zip& zip_;
  std::uint64_t block_offset_;
  std::map<ContentDigest, std::string> digests_;
  bool expects_v3_ = false;
};

}  // namespace

std::vector<BlockSigner> verify_signing_block(const archive::Zip& zip, Notes& notes) {
  const auto block = find_block(zip, notes);
  if (!block) return {};
  std::array<std::optional<Bytes>, kSchemes.size()> values;
  bool repeated = false;
  for (ByteReader pairs(block->pairs); pairs.remaining() > 0;) {
    ByteReader pair(pairs.take(pairs.u64()));
    const auto scheme = std::ranges::find(kSchemes, pair.u32(), &Scheme::id);
    if (scheme == kSchemes.end()) continue;
    std::optional<Bytes>& value = values[scheme - kSchemes.begin()];
    repeated |= value.has_value();
    if (!value) value = pair.take(pair.remaining());
  }
  if (repeated) {
    notes.tampering("signing/duplicate-id", zip.label(),
                    "the signing block holds one scheme twice; the first counts", pb::shadowed);
  }

  std::vector<BlockSigner> signers;
  Verifier verifier(zip, block->offset);
  for (std::size_t i = 0; i < kSchemes.size(); ++i) {
    if (values[i]) verifier.add_scheme(kSchemes[i], *values[i], signers);
  }
  if (verifier.expects_v3() && !values[1]) {
    for (BlockSigner& signer : signers) signer.problem = "the file's v3 signature was removed";
  }
  return signers;
}

}  // namespace tripod::apk
