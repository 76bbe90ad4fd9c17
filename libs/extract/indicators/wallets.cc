#include "extract/indicators/wallets.h"

#include <array>
#include <bit>
#include <set>
#include <utility>

#include "base/text.h"
#include "extract/indicators/words.h"
#include "flow/interpreter/ciphers.h"

namespace tripod::extract {
namespace {

constexpr std::size_t kChecksumBytes = 4;

void keccak_permute(std::array<std::uint64_t, 25>& lanes) {
  std::uint8_t feedback = 1;
  for (int round = 0; round < 24; ++round) {
    std::array<std::uint64_t, 5> row{};
    for (std::size_t i = 0; i < 25; ++i) row[i % 5] ^= lanes[i];
    for (std::size_t i = 0; i < 25; ++i)
      lanes[i] ^= row[(i + 4) % 5] ^ std::rotl(row[(i + 1) % 5], 1);
    std::uint64_t moving = lanes[1];
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
      x = std::exchange(y, ((2 * x) + (3 * y)) % 5);
      moving = std::exchange(lanes[x + (5 * y)], std::rotl(moving, (t + 1) * (t + 2) / 2 % 64));
    }
    for (std::size_t y = 0; y < 25; y += 5) {
      std::copy_n(&lanes[y], 5, row.begin());
      for (std::size_t x = 0; x < 5; ++x) lanes[y + x] ^= ~row[(x + 1) % 5] & row[(x + 2) % 5];
    }
    for (int bit = 0; bit < 7; ++bit) {
      lanes[0] ^= std::uint64_t{feedback & 1U} << ((1 << bit) - 1);
      feedback = feedback << 1 ^ ((feedback & 0x80) != 0 ? 0x71 : 0);
    }
  }
}

// Of less than one block, 136 bytes. OpenSSL 3.0 has only SHA-3, which pads differently.
std::string keccak256(std::string block) {
  block += '\1';
  block.resize(136);
  block.back() |= '\x80';
  std::array<std::uint64_t, 25> lanes{};
  for (std::size_t i = 0; i < block.size(); ++i) {
    lanes[i / 8] |= std::uint64_t{static_cast<std::uint8_t>(block[i])} << (i % 8 * 8);
  }
  keccak_permute(lanes);
  std::string hash;
  for (std::size_t i = 0; i < 32; ++i) hash += static_cast<char>(lanes[i / 8] >> (i % 8 * 8));
  return hash;
}

// Empty unless the number fits in `size` bytes.
std::string decode_base58(std::string_view digits, std::size_t size) {
  constexpr std::string_view kAlphabet =
      "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  std::string bytes(size, 0);
  for (const char digit : digits) {
    std::size_t carry = kAlphabet.find(digit);
    if (carry == std::string_view::npos) return {};
    for (std::size_t i = size; i-- > 0; carry >>= 8) {
      carry += std::size_t{58} * static_cast<std::uint8_t>(bytes[i]);
      bytes[i] = static_cast<char>(carry);
    }
    if (carry != 0) return {};
  }
  return bytes;
}

bool is_base58_check(std::string_view word) {
  if (word.size() < 26 || word.size() > 34 || !contains("13LMDXT", word.substr(0, 1))) return false;
  const std::string bytes = decode_base58(word, 25);
  if (bytes.empty()) return false;
  using flow::interpreter::digest;
  const std::size_t body = bytes.size() - kChecksumBytes;
  return digest("SHA256", *digest("SHA256", bytes.substr(0, body)))
      ->starts_with(bytes.substr(body));
}

// Its Base58 writes each eight bytes as eleven digits, and the last five as seven.
bool is_monero(std::string_view word) {
  if ((word.size() != 95 && word.size() != 106) || (word[0] != '4' && word[0] != '8')) return false;
  std::string bytes;
  for (std::size_t at = 0; at < word.size(); at += 11) {
    const std::string block = decode_base58(word.substr(at, 11), at + 11 < word.size() ? 8 : 5);
    if (block.empty()) return false;
    bytes += block;
  }
  const std::size_t body = bytes.size() - kChecksumBytes;
  return keccak256(bytes.substr(0, body)).starts_with(bytes.substr(body));
}

bool is_bech32(std::string_view word) {
  constexpr std::string_view kAlphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  constexpr std::array<std::uint32_t, 5> kGenerator = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                                       0x3d4233dd, 0x2a1462b3};
  constexpr std::uint32_t kBech32mSum = 0x2bc830a3;
  if (word.size() < 42 || word.size() > 90) return false;
  const std::string lower = lower_case(word);
  if (!lower.starts_with("bc1") && !lower.starts_with("ltc1")) return false;
  const std::string prefix = lower.substr(0, lower.find('1'));
  std::uint32_t sum = 1;
  const auto add = [&](std::uint32_t value) {
    const std::uint32_t top = sum >> 25;
    sum = (sum & 0x1ffffff) << 5 ^ value;
    for (std::size_t i = 0; i < kGenerator.size(); ++i) sum ^= (top >> i & 1) * kGenerator[i];
  };
  for (const char c : prefix) add(c >> 5);
  add(0);
  for (const char c : prefix) add(c & 31);
  for (const char c : lower.substr(prefix.size() + 1)) {
    const std::size_t value = kAlphabet.find(c);
    if (value == std::string_view::npos) return false;
    add(value);
  }
  return sum == (lower[prefix.size() + 1] == 'q' ? 1 : kBech32mSum);
}

bool has_ethereum_shape(std::string_view word) {
  return word.size() == 42 && word.starts_with("0x") &&
         word.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
}

// A letter is in upper case where the hash of the address has a digit of 8 or more.
bool is_ethereum(std::string_view word) {
  if (!has_ethereum_shape(word) || std::ranges::none_of(word, is_upper)) return false;
  word.remove_prefix(2);
  const std::string hash = hex(as_bytes(keccak256(lower_case(word))));
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (is_letter(word[i]) && is_upper(word[i]) != (hash[i] >= '8')) return false;
  }
  return true;
}

}  // namespace

bool is_wallet(std::string_view word) {
  return is_base58_check(word) || is_bech32(word) || is_ethereum(word) || is_monero(word);
}

bool is_unchecked_wallet(std::string_view word) {
  // Masks and padded numbers repeat a few digits.
  constexpr std::size_t kLeastVariety = 12;
  return has_ethereum_shape(word) && std::ranges::none_of(word, is_upper) &&
         std::set(word.begin(), word.end()).size() >= kLeastVariety;
}

}  // namespace tripod::extract
