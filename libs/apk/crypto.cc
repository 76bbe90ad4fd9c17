#include "apk/crypto.h"

// The one-shot hashes need no provider, and so none of OpenSSL's milliseconds of start-up.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/err.h>
#include <openssl/pkcs7.h>
#include <openssl/rsa.h>
#include <openssl/sha.h>
#include <openssl/x509.h>

#include <memory>

#include "base/text.h"

namespace tripod::apk {
namespace {

constexpr std::size_t kMaxFieldBytes = 1024;
constexpr std::size_t kMaxEncodedBytes = 1 << 20;
constexpr int kMaxSigners = 10;

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(object); }
};
template <class T, auto kFree>
using Owned = std::unique_ptr<T, Free<kFree>>;

// Keeps OpenSSL from looking for its configuration, and from piling up the errors of bad input.
struct Session {
  Session() { OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { ERR_clear_error(); }
};

template <class T, auto kFree>
Owned<T, kFree> decode(T* (*d2i)(T**, const unsigned char**, long), Bytes der) {
  if (der.empty() || der.size() > kMaxEncodedBytes) return nullptr;
  const unsigned char* cursor = der.data();
  return Owned<T, kFree>(d2i(nullptr, &cursor, static_cast<long>(der.size())));
}

auto decode_certificate(Bytes der) { return decode<X509, X509_free>(d2i_X509, der); }
auto decode_key(Bytes der) { return decode<EVP_PKEY, EVP_PKEY_free>(d2i_PUBKEY, der); }

template <class State, std::size_t kSize>
std::string run_hash(int (*start)(State*), int (*add)(State*, const void*, std::size_t),
                     int (*finish)(unsigned char*, State*), std::initializer_list<Bytes> parts) {
  State state;
  start(&state);
  for (const Bytes part : parts) add(&state, part.data(), part.size());
  std::string digest(kSize, '\0');
  finish(reinterpret_cast<unsigned char*>(digest.data()), &state);
  return digest;
}

std::string name_text(const X509_NAME* name) {
  const Owned<BIO, BIO_free> out(BIO_new(BIO_s_mem()));
  X509_NAME_print_ex(
      out.get(), name, 0,
      (XN_FLAG_RFC2253 & ~(ASN1_STRFLGS_ESC_MSB | XN_FLAG_SEP_MASK)) | XN_FLAG_SEP_CPLUS_SPC);
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(out.get(), &text));
  return shorten(to_utf8({text, size}), kMaxFieldBytes);
}

std::string time_text(const ASN1_TIME* time) {
  std::tm t{};
  if (ASN1_TIME_to_tm(time, &t) != 1) return "";
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", t.tm_year + 1900, t.tm_mon + 1,
                     t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec);
}

std::string serial_text(const ASN1_INTEGER* serial) {
  const Bytes magnitude(ASN1_STRING_get0_data(serial), ASN1_STRING_length(serial));
  return shorten((ASN1_STRING_type(serial) == V_ASN1_NEG_INTEGER ? "-" : "") + hex(magnitude),
                 kMaxFieldBytes);
}

}  // namespace

std::string digest_of(Hash hash, std::initializer_list<Bytes> parts) {
  if (hash == Hash::kSha1) return run_hash<SHA_CTX, 20>(SHA1_Init, SHA1_Update, SHA1_Final, parts);
  if (hash == Hash::kSha256) {
    return run_hash<SHA256_CTX, 32>(SHA256_Init, SHA256_Update, SHA256_Final, parts);
  }
  return run_hash<SHA512_CTX, 64>(SHA512_Init, SHA512_Update, SHA512_Final, parts);
}

Result<> verify_signature(SignatureKind kind, Bytes public_key, Bytes data, Bytes signature) {
  const Session session;
  const auto key = decode_key(public_key);
  const int wanted = kind.key == KeyType::kRsa  ? EVP_PKEY_RSA
                     : kind.key == KeyType::kEc ? EVP_PKEY_EC
                                                : EVP_PKEY_DSA;
  if (!key || EVP_PKEY_get_base_id(key.get()) != wanted) {
    return fail("its key does not suit its algorithm");
  }
  const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  EVP_PKEY_CTX* options = nullptr;
  const EVP_MD* hash = kind.hash == Hash::kSha512 ? EVP_sha512() : EVP_sha256();
  bool valid = EVP_DigestVerifyInit(context.get(), &options, hash, nullptr, key.get()) == 1;
  if (valid && kind.pss) {
    valid = EVP_PKEY_CTX_set_rsa_padding(options, RSA_PKCS1_PSS_PADDING) == 1 &&
            EVP_PKEY_CTX_set_rsa_pss_saltlen(options, RSA_PSS_SALTLEN_DIGEST) == 1;
  }
  if (!valid || EVP_DigestVerify(context.get(), signature.data(), signature.size(), data.data(),
                                 data.size()) != 1) {
    return fail("the signature was not made with this key");
  }
  return {};
}

bool certifies(Bytes certificate, Bytes public_key) {
  const Session session;
  const auto parsed = decode_certificate(certificate);
  const EVP_PKEY* certified = parsed ? X509_get0_pubkey(parsed.get()) : nullptr;
  const auto key = decode_key(public_key);
  return certified != nullptr && key && EVP_PKEY_eq(certified, key.get()) == 1;
}

pb::Signer describe_certificate(Bytes certificate) {
  const Session session;
  pb::Signer signer;
  signer.set_sha256(hex(as_bytes(digest_of(Hash::kSha256, {certificate}))));
  signer.set_sha1(hex(as_bytes(digest_of(Hash::kSha1, {certificate}))));
  if (const auto parsed = decode_certificate(certificate)) {
    signer.set_subject(name_text(X509_get_subject_name(parsed.get())));
    signer.set_issuer(name_text(X509_get_issuer_name(parsed.get())));
    signer.set_serial(serial_text(X509_get0_serialNumber(parsed.get())));
    signer.set_not_before(time_text(X509_get0_notBefore(parsed.get())));
    signer.set_not_after(time_text(X509_get0_notAfter(parsed.get())));
  }
  return signer;
}

Result<std::vector<std::string>> pkcs7_signer_certificates(Bytes signature) {
  const Session session;
  const auto parsed = decode<PKCS7, PKCS7_free>(d2i_PKCS7, signature);
  if (!parsed || !PKCS7_type_is_signed(parsed.get()) || parsed->d.sign == nullptr) {
    return fail("it is not a PKCS#7 signature");
  }
  std::vector<std::string> certificates;
  const auto* infos = parsed->d.sign->signer_info;
  for (int i = 0; i < std::min(sk_PKCS7_SIGNER_INFO_num(infos), kMaxSigners); ++i) {
    X509* certificate =
        PKCS7_cert_from_signer_info(parsed.get(), sk_PKCS7_SIGNER_INFO_value(infos, i));
    const int size = certificate == nullptr ? 0 : i2d_X509(certificate, nullptr);
    if (size <= 0) continue;
    auto* cursor = reinterpret_cast<unsigned char*>(certificates.emplace_back(size, '\0').data());
    i2d_X509(certificate, &cursor);
  }
  if (certificates.empty()) return fail("it lacks its signer's certificate");
  return certificates;
}

}  // namespace tripod::apk
