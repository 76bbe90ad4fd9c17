#include "flow/interpreter/codecs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace tripod::flow::interpreter {
namespace {

bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }

std::optional<std::u16string> decode_utf8(std::string_view bytes, bool modified) {
  static constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  std::u16string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size();) {
    const auto lead = static_cast<std::uint8_t>(bytes[at++]);
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 1 || size > 4 || at + size > bytes.size() + 1) return std::nullopt;
    char32_t code = lead & (0x7fU >> size);
    for (std::size_t i = 1; i < size; ++i, ++at) {
      if ((bytes[at] & 0xc0) != 0x80) return std::nullopt;
      code = code << 6 | (bytes[at] & 0x3f);
    }
    if (code > 0x10ffff || (!modified && (code < kLeast[size] || is_surrogate(code)))) {
      return std::nullopt;
    }
    if (code > 0xffff) text += static_cast<char16_t>(0xd7c0 + (code >> 10));
    text += static_cast<char16_t>(code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
  }
  return text;
}

std::optional<std::string> encode_utf8(std::u16string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    char32_t code = text[at];
    if (is_surrogate(code)) {
      ++at;
      if (code > 0xdbff || at == text.size() || text[at] >> 10 != 0x37) return std::nullopt;
      code = (code - 0xd7c0) << 10 | (text[at] & 0x3ff);
    }
    int tail = static_cast<int>(code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
    bytes += static_cast<char>((tail == 0 ? 0 : 0xff80U >> tail) | code >> (6 * tail));
    while (tail-- > 0) bytes += static_cast<char>(0x80 | (code >> (6 * tail) & 0x3f));
  }
  return bytes;
}

std::optional<std::u16string> decode_utf16(std::string_view bytes, Charset charset) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const bool marked_little = charset == Charset::kUtf16 && bytes.starts_with("\xff\xfe");
  if (marked_little || (charset == Charset::kUtf16 && bytes.starts_with("\xfe\xff"))) {
    bytes.remove_prefix(2);
  }
  const std::size_t high = marked_little || charset == Charset::kUtf16Little ? 1 : 0;
  std::u16string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    text += static_cast<char16_t>((bytes[at + high] & 0xff) << 8 | (bytes[at + 1 - high] & 0xff));
  }
  if (!encode_utf8(text)) return std::nullopt;
  return text;
}

int base64_value(char character, bool url_safe) {
  if (character >= 'A' && character <= 'Z') return character - 'A';
  if (character >= 'a' && character <= 'z') return character - 'a' + 26;
  if (character >= '0' && character <= '9') return character - '0' + 52;
  if (character == (url_safe ? '-' : '+')) return 62;
  return character == (url_safe ? '_' : '/') ? 63 : -1;
}

}  // namespace

std::string upper_name(std::u16string_view name) {
  std::string upper;
  for (const char16_t unit : name) {
    upper += static_cast<char>(unit >= 'a' && unit <= 'z' ? unit - 32 : unit < 0x80 ? unit : '?');
  }
  return upper;
}

std::u16string widen(std::string_view latin1) {
  std::u16string text(latin1.size(), 0);
  std::ranges::transform(latin1, text.begin(), [](char byte) { return byte & 0xff; });
  return text;
}

std::optional<Charset> find_charset(std::u16string_view name) {
  std::string key = upper_name(name);
  std::erase_if(key, [](char character) { return character == '-' || character == '_'; });
  if (key == "UTF8") return Charset::kUtf8;
  if (key == "ISO88591" || key == "LATIN1" || key == "88591") return Charset::kLatin1;
  if (key == "USASCII" || key == "ASCII") return Charset::kAscii;
  if (key == "UTF16") return Charset::kUtf16;
  if (key == "UTF16BE") return Charset::kUtf16Big;
  if (key == "UTF16LE") return Charset::kUtf16Little;
  return std::nullopt;
}

std::optional<std::u16string> decode_text(std::string_view bytes, Charset charset) {
  if (charset <= Charset::kModifiedUtf8) return decode_utf8(bytes, charset != Charset::kUtf8);
  if (charset >= Charset::kUtf16) return decode_utf16(bytes, charset);
  const auto is_high = [](char byte) { return (byte & 0x80) != 0; };
  if (charset == Charset::kAscii && std::ranges::any_of(bytes, is_high)) return std::nullopt;
  return widen(bytes);
}

std::optional<std::string> encode_text(std::u16string_view text, Charset charset) {
  if (charset == Charset::kUtf8) return encode_utf8(text);
  // The byte order that UTF-16 writes differs between versions of Android.
  if (charset == Charset::kModifiedUtf8 || charset == Charset::kUtf16) return std::nullopt;
  std::string bytes;
  for (const char16_t unit : text) {
    if (charset <= Charset::kAscii && unit > (charset == Charset::kAscii ? 0x7f : 0xff)) {
      return std::nullopt;
    }
    if (charset == Charset::kUtf16Big) bytes += static_cast<char>(unit >> 8);
    bytes += static_cast<char>(unit);
    if (charset == Charset::kUtf16Little) bytes += static_cast<char>(unit >> 8);
  }
  return bytes;
}

std::optional<std::string> decode_base64(std::string_view text, Base64Dialect dialect) {
  std::string bytes;
  std::uint32_t pending = 0;
  std::size_t digits = 0;
  std::size_t padding = 0;
  for (const char character : text) {
    const int value = base64_value(character, dialect.url_safe);
    if (character == '=') {
      ++padding;
    } else if (value >= 0 && padding == 0) {
      pending = pending << 6 | value;
      if (digits++ % 4 != 0) bytes += static_cast<char>(pending >> (2 * (-digits % 4)));
    } else if (value >= 0 || !dialect.lenient) {
      return std::nullopt;
    }
  }
  if (digits % 4 == 1 || (padding != 0 && padding != -digits % 4)) return std::nullopt;
  return bytes;
}

std::optional<std::u16string> decode_url(std::u16string_view text, Charset charset) {
  std::u16string decoded;
  while (!text.empty()) {
    std::string bytes;
    for (; text.starts_with(u'%'); text.remove_prefix(3)) {
      if (text.size() < 3) return std::nullopt;
      const int high = digit_value(text[1], 16);
      const int low = digit_value(text[2], 16);
      if (high < 0 || low < 0) return std::nullopt;
      bytes += static_cast<char>(high << 4 | low);
    }
    const std::optional<std::u16string> escaped = decode_text(bytes, charset);
    if (!escaped) return std::nullopt;
    decoded += *escaped;
    if (text.empty()) break;
    decoded += text[0] == '+' ? u' ' : text[0];
    text.remove_prefix(1);
  }
  return decoded;
}

int digit_value(char32_t character, int radix) {
  const char32_t lower = character | 0x20;
  int value = -1;
  if (character >= '0' && character <= '9') value = static_cast<int>(character - '0');
  if (lower >= 'a' && lower <= 'z') value = static_cast<int>(lower - 'a') + 10;
  return value < radix && radix >= 2 && radix <= 36 ? value : -1;
}

std::optional<std::int64_t> parse_number(std::u16string_view text, int radix) {
  if (radix < 2 || radix > 36) return std::nullopt;
  if (text.starts_with(u'+') && !text.starts_with(u"+-")) text.remove_prefix(1);
  const std::string digits = upper_name(text);
  const char* end = digits.data() + digits.size();
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, number, radix);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace tripod::flow::interpreter
