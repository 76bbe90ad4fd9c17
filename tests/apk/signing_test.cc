// Signers, and the rules S1 and S2 of docs/report.md.
#include "apk/editing.h"

namespace tripod::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr U32 kV2 = 0x7109871a;
constexpr U32 kV3 = 0xf05368c0;
constexpr U32 kV31 = 0x1b93ad61;
constexpr U32 kPadding = 0x42726577;

const std::string& signed_app() {
  static const std::string app = repack("signed", {"rsa:2048"});
  return app;
}

// Changes the id of a pair in the signing block, which no signature covers.
std::string retagged(std::string app, U32 from, U32 to) {
  poke<U32>(app, app.rfind(pack(from)), to);
  return app;
}

std::vector<std::string> signers_of(const std::string& app) {
  std::vector<std::string> lines;
  for (const pb::Signer& signer : open_app(app)->signers()) {
    std::string& line = lines.emplace_back(signer.subject());
    for (const std::string& scheme : signer.schemes()) line += " " + scheme;
    line += signer.verified() ? " verified" : " claimed";
    if (!signer.problem().empty()) line += ", " + signer.problem();
  }
  return lines;
}

TEST(Signing, AnUnsignedAppHasNoSigner) { EXPECT_THAT(signers_of(clean_app()), IsEmpty()); }

TEST(Signing, OneCertificateIsOneSigner) {
  EXPECT_THAT(signers_of(signed_app()), ElementsAre("CN=rsa:2048 v1 v2 v3 verified"));
  EXPECT_THAT(same_app(signed_app()), IsEmpty());
  const pb::Signer signer = open_app(signed_app())->signers().at(0);
  EXPECT_EQ(signer.issuer(), "CN=rsa:2048");
  EXPECT_EQ(signer.serial(), "0102");
  EXPECT_EQ(signer.sha256().size(), 64U);
  EXPECT_LT(signer.not_before(), signer.not_after());
  EXPECT_EQ(signer.test_key(), "");
}

TEST(Signing, EveryKindOfKeyIsVerified) {
  EXPECT_THAT(signers_of(repack("v2", {"rsa:3080", "ec:P-256", "ec:P-384", "dsa:1024"})),
              ElementsAre("CN=rsa:3080 v2 verified", "CN=ec:P-256 v2 verified",
                          "CN=ec:P-384 v2 verified", "CN=dsa:1024 v2 verified"));
}

TEST(Signing, AVerityDigestOfSeveralLevelsIsVerified) {
  ZipFile zip = ZipFile::parse(clean_app());
  zip.put("assets/large", std::string(3 << 20, 'x'), false);
  std::string app = repack("verity", {}, zip.bytes());
  EXPECT_THAT(signers_of(app), ElementsAre("CN=ec:P-256 v2 v3 verified"));
  app[2 << 20] = 'y';
  EXPECT_FALSE(open_app(app)->signers().at(0).verified());
}

TEST(Signing, AV1SignerIsOnlyClaimed) {
  EXPECT_THAT(signers_of(ZipFile::parse(signed_app()).bytes()),
              ElementsAre("CN=rsa:2048 v1 claimed"));
}

TEST(Signing, AChangeToAnySectionIsFound) {
  const std::size_t directory = peek<U32>(signed_app(), signed_app().size() - 6);
  // A local header's time, a central record's time, and the end record's disk number.
  for (const std::size_t at : {std::size_t{10}, directory + 12, signed_app().size() - 18}) {
    std::string app = signed_app();
    app[at] ^= 1;
    EXPECT_THAT(
        signers_of(app),
        ElementsAre("CN=rsa:2048 v1 v2 v3 claimed, v2: the file was changed after it was signed"));
  }
}

TEST(Signing, ABorrowedCertificateIsOnlyClaimed) {
  std::string app = signed_app();
  for (std::size_t at = 0; (at = app.find("rsa:2048", at)) != std::string::npos;)
    app.replace(at, 8, "Some Inc");
  EXPECT_THAT(
      signers_of(app),
      testing::Contains("CN=Some Inc v2 v3 claimed, v2: the signature was not made with this key"));
  EXPECT_THAT(same_app(app), ElementsAre("signing/invalid recovered"));
}

TEST(Signing, StrippingV3IsFound) {
  EXPECT_THAT(signers_of(retagged(signed_app(), kV3, 1)),
              ElementsAre("CN=rsa:2048 v1 v2 claimed, v2: the file's v3 signature was removed"));
}

TEST(Signing, S1_TheFirstOfTwoEqualIdsWins) {
  const std::string app = retagged(signed_app(), kPadding, kV2);
  EXPECT_THAT(signers_of(app), ElementsAre("CN=rsa:2048 v1 v2 v3 verified"));
  EXPECT_THAT(same_app(app), ElementsAre("signing/duplicate-id! shadowed"));
}

TEST(Signing, S2_V31HasTheLayoutOfV3) {
  const std::string app = retagged(repack("v3"), kV3, kV31);
  EXPECT_THAT(signers_of(app), ElementsAre("CN=ec:P-256 v3.1 verified"));
  EXPECT_THAT(same_app(app), IsEmpty());
}

TEST(Signing, ASetIsVerifiedOnlyIfEverySplitIs) {
  ZipFile split =
      ZipFile::parse(build_app({{kManifest, R"(<manifest package="app.test" split="extra"/>)"}}));
  const std::string set = ZipFile{{{"a", signed_app()}, {"b", split.bytes()}}}.bytes();
  EXPECT_THAT(signers_of(set),
              ElementsAre("CN=rsa:2048 v1 v2 v3 claimed, its signature does not cover b!/"));
}

}  // namespace
}  // namespace tripod::test
