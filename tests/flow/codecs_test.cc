#include "flow/interpreter/codecs.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "base/text.h"
#include "flow/interpreter/arithmetic.h"
#include "flow/interpreter/ciphers.h"

namespace tripod::flow::interpreter {
namespace {

constexpr std::string_view kPlain = "https://gate.hidden.invalid/a";
constexpr std::string_view kKey = "0123456789abcdefghijklmnopqrstuv";
constexpr std::string_view kIv = "fedcba9876543210";

struct Sample {
  std::string_view transformation;
  std::size_t key_size;
  std::size_t iv_size;
  std::string_view base64;

  CipherSetup setup(bool encrypts) const {
    return {transformation, encrypts, kKey.substr(0, key_size), kIv.substr(0, iv_size)};
  }
};

// As OpenJDK's javax.crypto encrypts kPlain.
constexpr auto kSamples = std::to_array<Sample>({
    {"AES", 16, 0, "bKDbjAB5m+2db1GjI/oDoaVV9eeSQ1nc4plvY3HS46A="},
    {"AES/CBC/PKCS5PADDING", 32, 16, "7YT12U7mjWDRjwWjjYYIxFuXVJKeHZc4wMdMzkmMYGA="},
    {"AES/CTR/NOPADDING", 24, 16, "eF0iVyfJTCq8/wvGzUKb9adDXYVzSs0HhvzDJ2U="},
    {"AES/CFB/NOPADDING", 16, 16, "Yz+iAYVKUCbfWbez5HQDWbWBU2P6od0Ztq26Fu4="},
    {"AES/CFB8/NOPADDING", 16, 16, "Y1EwCzLhoK4+Z4oVc6y5A+8LR7SslNT2wM6ZxFI="},
    {"AES/OFB/PKCS5PADDING", 16, 16, "Yz+iAYVKUCbfWbez5HQDWSzhTm0WFFKFzvDWSX+r/eA="},
    {"DES/CBC/PKCS5PADDING", 8, 8, "+tVtmV5hn0L696BIxkEfyYzgUEEUQFJbVHSnzjvbr68="},
    {"DESEDE/ECB/PKCS5PADDING", 24, 0, "dChbR3ptQ/CjRvkRJFKpU0aPg36pK3bP7WnVOA4GGY8="},
    {"BLOWFISH", 10, 0, "HJ3R2RgjMB2Gk3Z1Jw0B8W9goGtUbsw4V5+WmMDZ/fQ="},
    {"RC4", 5, 0, "nK3N1xyCN8vbfG4c7/ClMrDjVoFCNDYjgCtw54E="},
});
constexpr Sample kGcm = {"AES/GCM/NOPADDING", 16, 12,
                         "JmeWvU31Jygr8nsBwc/dt5/ZHe1USIMxI/9ne56wLHdtRFNIYDY9afFYhepQ"};
constexpr Sample kRandomPadding = {"AES/CBC/ISO10126PADDING", 16, 16,
                                   "fwPdtiF42u1iljsyMkhZDvrtIyJxmpnYbRgZ51TrbYA="};

std::string bytes_of(const Sample& sample) { return decode_base64(sample.base64, {}).value(); }

TEST(Ciphers, AgreeWithJava) {
  for (const Sample& sample : kSamples) {
    EXPECT_EQ(run_cipher(sample.setup(false), bytes_of(sample)), kPlain) << sample.transformation;
    EXPECT_EQ(run_cipher(sample.setup(true), kPlain), bytes_of(sample)) << sample.transformation;
  }
  EXPECT_EQ(run_cipher(kGcm.setup(false), bytes_of(kGcm)), kPlain);
  EXPECT_EQ(run_cipher(kRandomPadding.setup(false), bytes_of(kRandomPadding)), kPlain);
}

TEST(Ciphers, GiveNothingWhereJavaThrows) {
  const std::string secret = bytes_of(kSamples[0]);
  EXPECT_FALSE(run_cipher({"AES", false, kIv}, secret)) << "a wrong key leaves bad padding";
  EXPECT_FALSE(run_cipher({"AES", false, "short"}, secret));
  EXPECT_FALSE(run_cipher({"AES/CBC/PKCS5PADDING", false, kKey}, secret)) << "no IV";
  EXPECT_FALSE(run_cipher({"SERPENT", false, kKey}, secret));
  EXPECT_FALSE(run_cipher(kSamples[0].setup(false), secret.substr(1)));
  EXPECT_FALSE(run_cipher(kGcm.setup(false), bytes_of(kGcm).substr(1)));
}

TEST(Ciphers, DeriveTheKeyOfRfc6070) {
  EXPECT_EQ(hex(as_bytes(pbkdf2("SHA1", "password", "salt", 2, 20).value())),
            "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957");
  EXPECT_EQ(hex(as_bytes(digest("MD5", "abc").value())), "900150983cd24fb0d6963f7d28e17f72");
}

TEST(Codecs, ReadBase64AsEachLibraryDoes) {
  EXPECT_EQ(decode_base64("aGk", {}), "hi");
  EXPECT_EQ(decode_base64("aG\nk=\n", {.lenient = true}), "hi");
  EXPECT_EQ(decode_base64("-_8=", {.url_safe = true}), "\xfb\xff");
  for (const char* bad : {"aG\nk=", "-_8=", "aGkhI", "aA=", "aGk=aGk="}) {
    EXPECT_FALSE(decode_base64(bad, {})) << bad;
  }
}

TEST(Codecs, ConvertTextOrRefuse) {
  const std::u16string text = u"a\u00e9\u4e2d\U0001f600";
  for (const Charset charset : {Charset::kUtf8, Charset::kUtf16Big, Charset::kUtf16Little}) {
    EXPECT_TRUE(decode_text(encode_text(text, charset).value(), charset) == text);
  }
  EXPECT_EQ(encode_text(text, Charset::kUtf8), "a\u00e9\u4e2d\U0001f600");
  EXPECT_FALSE(encode_text(text, Charset::kLatin1));
  for (const char* bad : {"\xc0\x80", "\xe4\xb8", "\x80", "\xed\xa0\x80"}) {
    EXPECT_FALSE(decode_text(bad, Charset::kUtf8));
  }
  EXPECT_TRUE(decode_url(u"a%2Fb+%C3%A9", Charset::kUtf8) == u"a/b \u00e9");
  EXPECT_FALSE(decode_url(u"100%", Charset::kUtf8));
}

std::optional<std::int64_t> run(std::uint8_t opcode, std::int64_t b, std::int64_t c = 0) {
  return calculate({.literal = c, .opcode = opcode, .op = dex::kOpcodes[opcode].op}, b, c);
}

TEST(Arithmetic, WrapsAndSaturatesAsJavaDoes) {
  const auto real = [](double value) { return std::bit_cast<std::int64_t>(value); };
  EXPECT_EQ(run(0x90, INT32_MAX, 1), INT32_MIN) << "add-int";
  EXPECT_EQ(run(0x93, INT32_MIN, -1), INT32_MIN) << "div-int";
  EXPECT_EQ(run(0x9e, INT64_MIN, -1), INT64_MIN) << "div-long";
  EXPECT_EQ(run(0x94, -7, 2), -1) << "rem-int";
  EXPECT_EQ(run(0x94, 1, 0), std::nullopt);
  EXPECT_EQ(run(0x98, 1, 33), 2) << "shl-int";
  EXPECT_EQ(run(0x99, -8, 1), -4) << "shr-int";
  EXPECT_EQ(run(0x9a, -1, 28), 15) << "ushr-int";
  EXPECT_EQ(run(0xd9, 3, 10), 7) << "rsub-int/lit8";
  EXPECT_EQ(run(0x8d, 0x180), -128) << "int-to-byte";
  EXPECT_EQ(run(0x8e, -1), 0xffff) << "int-to-char";
  EXPECT_EQ(run(0x8a, real(1e30)), INT32_MAX) << "double-to-int";
  EXPECT_EQ(run(0x8a, real(NAN)), 0);
  EXPECT_EQ(run(0x2f, real(NAN), real(1)), -1) << "cmpl-double";
  EXPECT_EQ(run(0xad, real(1.5), real(3)), real(4.5)) << "mul-double";
}

}  // namespace
}  // namespace tripod::flow::interpreter
