#include "apk/signers.h"

#include <algorithm>
#include <array>

#include "apk/crypto.h"
#include "apk/signing_block.h"
#include "base/hash.h"
#include "base/text.h"

namespace tripod::apk {
namespace {

constexpr std::size_t kMaxSignatureFiles = 10;
constexpr std::uint64_t kMaxSignatureBytes = 256 << 10;

struct TestKey {
  std::string_view name;
  std::string_view sha256;
};

// The certificates in AOSP's build/make/target/product/security, whose private keys lie beside
// them.
constexpr auto kTestKeys = std::to_array<TestKey>({
    {"bluetooth", "a6ccc500ff0e7421200eb66a7fe174ef1b00e52ca91727070cbedf061ff76c35"},
    {"cts_uicc_2021", "ce7b2b47ae2b7552c8f92cc29124279883041fb623a5f194a82c9bf15d492aa0"},
    {"media", "465983f7791f2abeb43ea2cbdc7f21a8260b72bc08a55c839fc1a43bc741a81e"},
    {"networkstack", "e1dbadce60dc080d15b58a014b0dcf9400e24de23fa00b287a5a982bfebda2ee"},
    {"nfc", "fae9122a8721d6e2a196d2224dffcf773c9127e2bb956cbddb40b009192ffdfd"},
    {"platform", "c8a2e9bccf597c2fb6dc66bee293fc13f2fc47ec77bc6b2b0d52c11f51192ab8"},
    {"sdk_sandbox", "abf21f9e2af1d881cc673fddcefa6ed9c269a437bd64b279cf45844cfd589126"},
    {"shared", "28bbfe4a7b97e74681dc55c2fbb6ccb8d6c74963733f6af6ae74d8c3a6e879fd"},
    {"testkey", "a40da80a59d170caa950cf15c18c454d47a39b26989d8b640ecd745ba71bf5dc"},
});

bool is_signature_file(std::string_view name) {
  return name.starts_with("META-INF/") &&
         (name.ends_with(".RSA") || name.ends_with(".DSA") || name.ends_with(".EC"));
}

pb::Signer& signer_for(std::vector<pb::Signer>& signers, Bytes certificate,
                       std::string_view scheme) {
  auto signer = std::ranges::find(signers, sha256(certificate), &pb::Signer::sha256);
  if (signer == signers.end()) {
    signer = signers.insert(signer, describe_certificate(certificate));
    const auto key = std::ranges::find(kTestKeys, signer->sha256(), &TestKey::sha256);
    if (key != kTestKeys.end()) signer->set_test_key(std::string(key->name));
  }
  if (std::ranges::find(signer->schemes(), scheme) == signer->schemes().end()) {
    signer->add_schemes(std::string(scheme));
  }
  return *signer;
}

void add_v1_signers(archive::Zip& zip, std::vector<pb::Signer>& signers, Notes& notes) {
  std::size_t files = 0;
  for (const archive::Entry& entry : zip.entries()) {
    if (!is_signature_file(entry.name) || entry.size > kMaxSignatureBytes) continue;
    // Without the list that it signs, Android takes it for an ordinary file.
    const std::string_view stem = entry.name.substr(0, entry.name.rfind('.'));
    if (zip.find(std::string(stem) + ".SF") == nullptr) continue;
    if (++files > kMaxSignatureFiles) return;
    const auto certificates =
        zip.read(entry, archive::ReadPath::kExtract, notes).and_then([](const Buffer& file) {
          return pkcs7_signer_certificates(file.bytes());
        });
    if (!certificates) {
      notes.gap("broken-signature", zip.path_of(entry), certificates.error().message);
      continue;
    }
    for (const std::string& certificate : *certificates)
      signer_for(signers, as_bytes(certificate), "v1");
  }
}

}  // namespace

std::vector<pb::Signer> read_signers(archive::Zip& zip, Notes& notes) {
  std::vector<pb::Signer> signers;
  add_v1_signers(zip, signers, notes);
  for (const BlockSigner& found : verify_signing_block(zip, notes)) {
    const std::string problem = fmt::format("{}: {}", found.scheme, found.problem);
    if (!found.problem.empty()) notes.quirk("signing/invalid", zip.label(), problem, pb::recovered);
    if (found.certificate.empty()) continue;
    pb::Signer& signer = signer_for(signers, found.certificate, found.scheme);
    if (!found.problem.empty() && signer.problem().empty()) signer.set_problem(problem);
    signer.set_verified(signer.problem().empty());
  }
  return signers;
}

void require_same_signers(std::vector<pb::Signer>& base, const std::vector<pb::Signer>& split,
                          std::string_view label, Notes& notes) {
  for (pb::Signer& signer : base) {
    const auto same = std::ranges::find(split, signer.sha256(), &pb::Signer::sha256);
    if (same == split.end()) {
      notes.quirk("signing/split-signer", label, "the split lacks a signer of its base",
                  pb::recovered);
    }
    if (!signer.verified() || (same != split.end() && same->verified())) continue;
    signer.set_verified(false);
    signer.set_problem(
        shorten(to_utf8(fmt::format("its signature does not cover {}", label)), 400));
  }
}

}  // namespace tripod::apk
