#include "tools/mcp/decode.h"

#include <openssl/crypto.h>
#include <zlib.h>

#include <sstream>

#include "flow/interpreter/ciphers.h"
#include "flow/interpreter/codecs.h"

namespace tripod::mcp {
namespace {

namespace java = flow::interpreter;
using Decoded = std::optional<std::string>;

constexpr std::size_t kMaxInflatedBytes = 4 << 20;
// Has zlib read either header.
constexpr int kGzipOrZlib = MAX_WBITS + 32;

Decoded from_hex(const std::string& digits) {
  std::string bytes(digits.size() / 2, '\0');
  std::size_t size = 0;
  auto* room = reinterpret_cast<unsigned char*>(bytes.data());
  if (OPENSSL_hexstr2buf_ex(room, bytes.size(), &size, digits.c_str(), ' ') != 1) return {};
  return bytes.substr(0, size);
}

Decoded from_url(const std::string& text) {
  const auto decoded = java::decode_url(java::widen(text), java::Charset::kLatin1);
  return decoded ? java::encode_text(*decoded, java::Charset::kLatin1) : Decoded();
}

Decoded inflated(std::string input) {
  std::string output(kMaxInflatedBytes, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(input.data()),
                  .avail_in = static_cast<uInt>(input.size()),
                  .next_out = reinterpret_cast<Bytef*>(output.data()),
                  .avail_out = kMaxInflatedBytes};
  const bool whole =
      inflateInit2(&stream, kGzipOrZlib) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return whole ? output.substr(0, stream.total_out) : Decoded();
}

Result<std::string> read_key(std::istream& words) {
  std::string word;
  words >> word;
  const Decoded key = word.starts_with("0x") ? from_hex(word.substr(2)) : word;
  if (!key) return fail("{} is not hex, in pairs of digits", word);
  return *key;
}

Result<Decoded> apply(std::string bytes, const std::string& name, std::istream& words) {
  if (name == "BASE64") {
    const bool url_safe = bytes.find_first_of("-_") != std::string::npos;
    return java::decode_base64(bytes, {.url_safe = url_safe, .lenient = true});
  }
  if (name == "HEX") return from_hex(bytes);
  if (name == "URL") return from_url(bytes);
  if (name == "REVERSE") return std::string(bytes.rbegin(), bytes.rend());
  if (name == "INFLATE") return inflated(std::move(bytes));
  const std::string key = TRIPOD_TRY(read_key(words));
  if (key.empty()) return fail("a step is unknown, or lacks its key. {}", kDecodingSteps);
  if (name != "XOR") {
    return java::run_cipher({.transformation = name, .key = key, .iv = TRIPOD_TRY(read_key(words))},
                            bytes);
  }
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= key[i % key.size()];
  return bytes;
}

}  // namespace

Result<std::string> decode(const std::string& bytes, std::string_view step) {
  std::istringstream words{std::string(step)};
  std::string name;
  words >> name;
  const Decoded decoded = TRIPOD_TRY(apply(bytes, java::upper_name(java::widen(name)), words));
  if (decoded) return *decoded;
  return fail("the step {} does not fit its {} bytes of input, or would give over {} MiB", name,
              bytes.size(), kMaxInflatedBytes >> 20);
}

}  // namespace tripod::mcp
