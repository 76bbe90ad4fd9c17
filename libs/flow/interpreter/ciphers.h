// The ciphers and digests of Android's providers, by their Java names in upper case. An unknown
// name, a wrong size or bad padding gives nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tripod::flow::interpreter {

struct CipherSetup {
  std::string_view transformation;  // Such as AES/CBC/PKCS5PADDING.
  bool encrypts = false;
  std::string_view key;
  std::string_view iv;
  std::size_t tag_bytes = 16;  // For GCM.
};

std::optional<std::string> run_cipher(const CipherSetup& setup, std::string_view input);

std::optional<std::string> digest(std::string_view algorithm, std::string_view input);

// `algorithm` names the digest.
std::optional<std::string> pbkdf2(std::string_view algorithm, std::string_view password,
                                  std::string_view salt, std::size_t rounds, std::size_t size);

}  // namespace tripod::flow::interpreter
