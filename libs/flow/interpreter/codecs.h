// Character sets, Base64 and numerals, as Android's libraries read and write them. Input on which a
// library would throw, or substitute a character, gives nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tripod::flow::interpreter {

enum class Charset : std::uint8_t {
  kUtf8,
  kModifiedUtf8,
  kLatin1,
  kAscii,
  kUtf16,
  kUtf16Big,
  kUtf16Little
};

std::optional<Charset> find_charset(std::u16string_view name);
std::optional<std::u16string> decode_text(std::string_view bytes, Charset charset);
std::optional<std::string> encode_text(std::u16string_view text, Charset charset);

// ASCII `name` in upper case, as algorithms and character sets are compared.
std::string upper_name(std::u16string_view name);
std::u16string widen(std::string_view latin1);

struct Base64Dialect {
  bool url_safe = false;
  bool lenient = false;  // Skips what is not in its alphabet.
};
std::optional<std::string> decode_base64(std::string_view text, Base64Dialect dialect);

std::optional<std::u16string> decode_url(std::u16string_view text, Charset charset);

// -1 if `character` is no ASCII digit in `radix`.
int digit_value(char32_t character, int radix);
std::optional<std::int64_t> parse_number(std::u16string_view text, int radix);

}  // namespace tripod::flow::interpreter
