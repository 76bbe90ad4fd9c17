// Hashes, signatures and certificates, through OpenSSL. Nothing here opens a file.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"
#include "proto/app.pb.h"

namespace tripod::apk {

enum class Hash { kSha1, kSha256, kSha512 };
enum class KeyType { kRsa, kEc, kDsa };

struct SignatureKind {
  KeyType key;
  Hash hash;
  bool pss = false;
};

// The raw digest of `parts`, one after another.
std::string digest_of(Hash hash, std::initializer_list<Bytes> parts);

// `public_key` is a DER SubjectPublicKeyInfo.
Result<> verify_signature(SignatureKind kind, Bytes public_key, Bytes data, Bytes signature);

// Whether `certificate` is for `public_key`.
bool certifies(Bytes certificate, Bytes public_key);

// A Signer with the fingerprints of `certificate` and, if it parses, its fields.
pb::Signer describe_certificate(Bytes certificate);

// The certificates that the signers of a PKCS#7 signature name, without the rest of their chains.
Result<std::vector<std::string>> pkcs7_signer_certificates(Bytes signature);

}  // namespace tripod::apk
