#include "flow/interpreter/ciphers.h"

// The EVP interface would read openssl.cnf, and load DES and RC4 from a module on disk.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/aes.h>
#include <openssl/blowfish.h>
#include <openssl/des.h>
#include <openssl/md5.h>
#include <openssl/modes.h>
#include <openssl/rc4.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <memory>

#include "base/bytes.h"

namespace tripod::flow::interpreter {
namespace {

using Byte = std::uint8_t;

const Byte* in(std::string_view bytes) { return as_bytes(bytes).data(); }
Byte* out(std::string& bytes) { return reinterpret_cast<Byte*>(bytes.data()); }

void mix_into(std::string& bytes, std::string_view mask) {
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(bytes[i] ^ mask[i]);
}

struct BlockCipher {
  std::size_t size;
  std::function<void(Byte* block)> apply;
};

std::optional<BlockCipher> triple_des(std::string_view key, bool forwards) {
  std::array<DES_key_schedule, 3> keys;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    DES_cblock part;
    std::copy_n(in(key) + (8 * i % key.size()), 8, part);
    DES_set_key_unchecked(&part, &keys[i]);
  }
  return BlockCipher{8, [=](Byte* bytes) mutable {
                       auto* block = reinterpret_cast<DES_cblock*>(bytes);
                       DES_ecb3_encrypt(block, block, &keys[0], &keys[1], &keys[2], forwards);
                     }};
}

std::optional<BlockCipher> block_cipher(std::string_view name, std::string_view key,
                                        bool forwards) {
  const std::size_t size = key.size();
  // With three equal keys, triple DES is DES.
  if (name == "DES" && size == 8) return triple_des(key, forwards);
  if ((name == "DESEDE" || name == "TRIPLEDES") && (size == 16 || size == 24)) {
    return triple_des(key, forwards);
  }
  if (name == "BLOWFISH" && size > 0 && size <= 56) {
    BF_KEY schedule;
    BF_set_key(&schedule, static_cast<int>(size), in(key));
    return BlockCipher{8, [=](Byte* block) { BF_ecb_encrypt(block, block, &schedule, forwards); }};
  }
  const bool is_aes = name == "AES" || name == "AES_" + std::to_string(8 * size);
  if (!is_aes || (size != 16 && size != 24 && size != 32)) return std::nullopt;
  AES_KEY schedule;
  (forwards ? AES_set_encrypt_key : AES_set_decrypt_key)(in(key), static_cast<int>(8 * size),
                                                         &schedule);
  return BlockCipher{16, [=](Byte* block) { AES_ecb_encrypt(block, block, &schedule, forwards); }};
}

std::string run_blocks(const BlockCipher& cipher, const CipherSetup& setup, bool chained,
                       std::string_view input) {
  std::string output;
  std::string previous(setup.iv);
  for (; !input.empty(); input.remove_prefix(cipher.size)) {
    std::string block(input.substr(0, cipher.size));
    if (chained && setup.encrypts) mix_into(block, previous);
    cipher.apply(out(block));
    if (chained && !setup.encrypts) mix_into(block, previous);
    previous = setup.encrypts ? block : input.substr(0, cipher.size);
    output += block;
  }
  return output;
}

std::string run_stream(const BlockCipher& cipher, const CipherSetup& setup, std::string_view mode,
                       std::string_view input) {
  std::string output;
  std::string state(setup.iv);
  const std::size_t step = mode == "CFB8" ? 1 : cipher.size;
  for (std::size_t at = 0; at < input.size(); at += step) {
    std::string mask = state;
    cipher.apply(out(mask));
    std::string piece(input.substr(at, step));
    mix_into(piece, mask);
    output += piece;
    if (mode == "OFB") {
      state = mask;
    } else if (mode == "CTR") {
      for (std::size_t i = state.size(); i > 0 && ++out(state)[i - 1] == 0;) --i;
    } else {
      state.erase(0, step).append(setup.encrypts ? piece : input.substr(at, step));
    }
  }
  return output;
}

std::optional<std::string> run_gcm(BlockCipher cipher, const CipherSetup& setup,
                                   std::string_view input) {
  const std::size_t tag = setup.tag_bytes;
  if (setup.encrypts || cipher.size != 16 || setup.iv.empty() || tag > 16 || input.size() < tag) {
    return std::nullopt;
  }
  const block128_f encrypt = [](const Byte* from, Byte* to, const void* key) {
    std::memmove(to, from, 16);
    static_cast<const BlockCipher*>(key)->apply(to);
  };
  const std::unique_ptr<GCM128_CONTEXT, decltype(&CRYPTO_gcm128_release)> gcm(
      CRYPTO_gcm128_new(&cipher, encrypt), CRYPTO_gcm128_release);
  if (!gcm) return std::nullopt;
  std::string output(input.size() - tag, 0);
  CRYPTO_gcm128_setiv(gcm.get(), in(setup.iv), setup.iv.size());
  CRYPTO_gcm128_decrypt(gcm.get(), in(input), out(output), output.size());
  if (CRYPTO_gcm128_finish(gcm.get(), in(input) + output.size(), tag) != 0) return std::nullopt;
  return output;
}

std::optional<std::string> run_rc4(std::string_view key, std::string_view input) {
  if (key.empty() || key.size() > 256) return std::nullopt;
  RC4_KEY state;
  RC4_set_key(&state, static_cast<int>(key.size()), in(key));
  std::string output(input.size(), 0);
  RC4(&state, input.size(), in(input), out(output));
  return output;
}

std::optional<std::string> unpad(std::string bytes, std::string_view padding, std::size_t block) {
  if (padding == "ZEROBYTEPADDING") {
    for (std::size_t i = 0; i < block && bytes.ends_with('\0'); ++i) bytes.pop_back();
    return bytes;
  }
  const std::size_t count = bytes.empty() ? 0 : bytes.back() & 0xff;
  if (count == 0 || count > block) return std::nullopt;
  if (padding != "ISO10126PADDING" && !bytes.ends_with(std::string(count, bytes.back()))) {
    return std::nullopt;
  }
  bytes.resize(bytes.size() - count);
  return bytes;
}

std::string_view next_part(std::string_view& rest, std::string_view otherwise) {
  const std::string_view part = rest.substr(0, rest.find('/'));
  rest.remove_prefix(std::min(rest.size(), part.size() + 1));
  return part.empty() ? otherwise : part;
}

template <class Context, class Init, class Update, class Final>
std::string hash_with(Init init, Update update, Final final, std::size_t size,
                      std::string_view input) {
  Context context;
  std::string output(size, 0);
  init(&context);
  update(&context, input.data(), input.size());
  final(out(output), &context);
  return output;
}

}  // namespace

std::optional<std::string> run_cipher(const CipherSetup& setup, std::string_view input) {
  std::string_view rest = setup.transformation;
  const std::string_view name = next_part(rest, "");
  if (name == "RC4" || name == "ARC4" || name == "ARCFOUR") return run_rc4(setup.key, input);
  const std::string_view mode = next_part(rest, "ECB");
  const std::string_view padding = next_part(rest, "PKCS5PADDING");
  const bool whole_blocks = mode == "ECB" || mode == "CBC";
  const auto cipher = block_cipher(name, setup.key, setup.encrypts || !whole_blocks);
  if (!cipher) return std::nullopt;
  const bool padded = padding != "NOPADDING";
  if (mode == "GCM") return padded ? std::nullopt : run_gcm(*cipher, setup, input);

  const bool pkcs = padding == "PKCS5PADDING" || padding == "PKCS7PADDING";
  const bool only_removed = padding == "ISO10126PADDING" || padding == "ZEROBYTEPADDING";
  const bool streams = mode == "CTR" || mode == "OFB" || mode == "CFB" || mode == "CFB8";
  if ((padded && !pkcs && (setup.encrypts || !only_removed)) || (!whole_blocks && !streams) ||
      setup.iv.size() != (mode == "ECB" ? 0 : cipher->size)) {
    return std::nullopt;
  }
  std::string bytes(input);
  if (padded && setup.encrypts) {
    const std::size_t count = cipher->size - (bytes.size() % cipher->size);
    bytes.append(count, static_cast<char>(count));
  }
  if ((whole_blocks || padded) && bytes.size() % cipher->size != 0) return std::nullopt;
  bytes = whole_blocks ? run_blocks(*cipher, setup, mode == "CBC", bytes)
                       : run_stream(*cipher, setup, mode, bytes);
  if (padded && !setup.encrypts) return unpad(std::move(bytes), padding, cipher->size);
  return bytes;
}

std::optional<std::string> digest(std::string_view algorithm, std::string_view input) {
  std::string name(algorithm);
  std::erase(name, '-');
  if (name == "MD5") return hash_with<MD5_CTX>(MD5_Init, MD5_Update, MD5_Final, 16, input);
  if (name == "SHA1" || name == "SHA") {
    return hash_with<SHA_CTX>(SHA1_Init, SHA1_Update, SHA1_Final, 20, input);
  }
  if (name == "SHA256") {
    return hash_with<SHA256_CTX>(SHA256_Init, SHA256_Update, SHA256_Final, 32, input);
  }
  if (name == "SHA384") {
    return hash_with<SHA512_CTX>(SHA384_Init, SHA384_Update, SHA384_Final, 48, input);
  }
  if (name != "SHA512") return std::nullopt;
  return hash_with<SHA512_CTX>(SHA512_Init, SHA512_Update, SHA512_Final, 64, input);
}

// OpenSSL offers HMAC and PBKDF2 only through EVP.
std::optional<std::string> pbkdf2(std::string_view algorithm, std::string_view password,
                                  std::string_view salt, std::size_t rounds, std::size_t size) {
  const std::optional<std::string> hashed = digest(algorithm, password);
  if (!hashed) return std::nullopt;
  const std::size_t block = hashed->size() > 32 ? 128 : 64;
  std::string key(password.size() > block ? *hashed : password);
  key.resize(block);
  std::string inner(block, 0x36);
  std::string outer(block, 0x5c);
  mix_into(inner, key);
  mix_into(outer, key);
  std::string output;
  for (std::uint32_t index = 1; output.size() < size; ++index) {
    std::string link(salt);
    for (int shift = 24; shift >= 0; shift -= 8) link += static_cast<char>(index >> shift);
    std::string sum(hashed->size(), 0);
    for (std::size_t round = 0; round < rounds; ++round) {
      link = *digest(algorithm, link.insert(0, inner));
      link = *digest(algorithm, link.insert(0, outer));
      mix_into(sum, link);
    }
    output += sum;
  }
  output.resize(size);
  return output;
}

}  // namespace tripod::flow::interpreter
