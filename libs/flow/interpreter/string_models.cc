// java.lang.String, and what else makes one.
#include <algorithm>

#include "flow/interpreter/call.h"

namespace tripod::flow::interpreter {
namespace {

using Kind = Object::Kind;
using Text = std::u16string_view;

Value construct(Call& call, Text text, MethodId decoder) {
  Object& string = call.construct(Kind::kString, 2 * text.size());
  string.text = text;
  string.decoder = decoder;
  return Call::done();
}

Value from_bytes(Call& call) {
  const std::string_view bytes = call.ranged(call.bytes(1), 1);
  const Charset charset = call.charset(call.count() > 3 ? 4 : 2);
  return construct(call, call.need(decode_text(bytes, charset)), call.decoder_of(1));
}

// The deprecated constructors, which give every character one high byte.
Value from_low_bytes(Call& call) {
  std::u16string text = widen(call.ranged(call.bytes(1), 2));
  for (char16_t& unit : text) unit |= static_cast<char16_t>(call.number(2) << 8);
  return construct(call, text, call.author());
}

Value from_chars(Call& call) {
  return construct(call, call.ranged(Text(call.chars(1)), 1), call.decoder_of(1));
}

Value from_code_points(Call& call) {
  const Object& array = call.read(1, "[I");
  std::u16string text;
  call.spend(array.length());
  for (std::size_t i = 0; call.ok() && i < array.length(); ++i) {
    text += static_cast<char16_t>(array.element(i).bits);
    call.require(text.back() == array.element(i).bits);
  }
  return construct(call, call.ranged(Text(text), 1), call.author());
}

Value value_of(Call& call) {
  const char type = call.parameter_type(0);
  const bool is_numeral = type == 'I' || type == 'J' || type == 'Z';
  return call.string(call.ranged(Text(call.printed(0, type)), 0),
                     is_numeral ? MethodId() : call.decoder_of(0));
}

Value contents(Call& call, std::string_view type, std::string_view bytes) {
  Object& array = call.make(Kind::kArray, type, bytes.size());
  array.bytes = bytes;
  array.verbatim = true;
  array.decoder = call.decoder_of(0);
  return Value::of(&array);
}

Value to_char_array(Call& call) {
  const Text text = call.text(0);
  return contents(call, "[C", {reinterpret_cast<const char*>(text.data()), 2 * text.size()});
}

Value get_chars(Call& call) {
  const Text part = call.slice(call.peek_text(0), call.number(1), call.number(2) - call.number(1));
  const std::int64_t start = call.number(4);
  call.slice(std::string_view(call.read(3, "[C").bytes), 2 * start, 2 * std::ssize(part));
  call.spend(part.size());
  Object& array = call.write(3);
  for (std::size_t i = 0; call.ok() && i < part.size(); ++i) {
    array.set_element(start + i, Value::number(part[i]));
  }
  return Call::done();
}

Value char_at(Call& call) {
  const Text one = call.slice(call.peek_text(0), call.number(1), 1);
  if (one.empty() || (call.name() == "codePointAt" && one[0] >> 10 == 0x36)) return {};
  return Value::number(one[0]);
}

Value substring(Call& call) {
  const Text text = call.peek_text(0);
  const std::int64_t end = call.count() > 2 ? call.number(2) : std::ssize(text);
  return call.string(call.slice(text, call.number(1), end - call.number(1)), call.decoder_of(0));
}

// The slot as text to search for, with the search paid for.
std::u16string pattern(Call& call, std::size_t slot) {
  std::u16string text = call.printed(slot, call.parameter_type(slot - 1) == 'L' ? 'L' : 'C');
  if (call.value(slot).is_number()) call.require(call.number(slot) >> 16 == 0);
  return call.spend(call.peek_text(0).size() * text.size() / 4) ? text : u"";
}

// The text that a regular expression matches, if there is only one such.
std::u16string literal_pattern(Call& call) {
  const std::u16string expression = pattern(call, 1);
  std::u16string text;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    if (expression[at] == '\\' && at + 1 < expression.size()) {
      call.require(digit_value(expression[++at], 36) < 0);
    } else {
      call.require(Text(u"\\^$.|?*+()[]{}").find(expression[at]) == Text::npos);
    }
    text += expression[at];
  }
  return text;
}

std::vector<Text> cut(Call& call, Text separator) {
  std::vector<Text> parts;
  if (!call.require(!separator.empty())) return parts;
  for (Text rest = call.text(0); call.spend(1);) {
    parts.push_back(rest.substr(0, rest.find(separator)));
    if (parts.back().size() == rest.size()) break;
    rest.remove_prefix(parts.back().size() + separator.size());
  }
  return parts;
}

Value replace(Call& call) {
  const bool is_regular = call.name() == "replaceAll";
  const std::u16string from = is_regular ? literal_pattern(call) : pattern(call, 1);
  const std::u16string to = call.printed(2, call.parameter_type(1));
  call.require(!is_regular || to.find_first_of(u"$\\") == Text::npos);
  const std::vector<Text> parts = cut(call, from);
  if (!call.spend(parts.size() * to.size()) || parts.empty()) return {};
  std::u16string text(parts[0]);
  for (const Text part : std::span(parts).subspan(1)) text.append(to).append(part);
  // Honest code swaps separators and fills placeholders; taking out junk is decoding.
  const bool is_formatting = from.find_first_of(u"./\\ _-:{<%$\n") != Text::npos;
  const bool reveals = parts.size() > 1 && !is_formatting && !call.decoder_of(0);
  return call.string(text, reveals ? call.author() : call.decoder_of(0));
}

Value split(Call& call) {
  std::vector<Text> parts = cut(call, literal_pattern(call));
  if (parts.size() > 1) {
    while (!parts.empty() && parts.back().empty()) parts.pop_back();
  }
  Object& array = call.make(Kind::kArray, "[Ljava/lang/String;", parts.size() * sizeof(Value));
  for (const Text part : parts) array.slots.push_back(call.string(part, call.decoder_of(0)));
  return Value::of(&array);
}

Value index_of(Call& call) {
  const std::u16string wanted = pattern(call, 1);
  const Text text = call.text(0);
  if (call.name() == "lastIndexOf") {
    if (call.count() > 2) return {};
    return Value::number(static_cast<std::int64_t>(text.rfind(wanted)));
  }
  const std::int64_t start = call.count() > 2 ? call.number(2) : 0;
  const std::size_t found = text.find(wanted, std::clamp<std::int64_t>(start, 0, text.size()));
  if (call.name() == "contains") return Value::number(found != Text::npos);
  return Value::number(static_cast<std::int64_t>(found));
}

Value change_case(Call& call) {
  if (call.count() > 1) call.read(1, "Locale");
  const char16_t first = call.name() == "toUpperCase" ? 'a' : 'A';
  std::u16string text(call.text(0));
  for (char16_t& unit : text) {
    call.require(unit < 0x80);
    if (unit >= first && unit < first + 26) unit ^= 0x20;
  }
  return call.string(text, call.decoder_of(0));
}

Value trim(Call& call) {
  Text text = call.text(0);
  while (!text.empty() && text.front() <= ' ') text.remove_prefix(1);
  while (!text.empty() && text.back() <= ' ') text.remove_suffix(1);
  return call.string(text, call.decoder_of(0));
}

Value hash_code(Call& call) {
  std::uint32_t hash = 0;
  for (const char16_t unit : call.text(0)) hash = (31 * hash) + unit;
  return Value::number(static_cast<std::int32_t>(hash));
}

Value equals(Call& call) {
  if (call.value(1).is_null()) return Value::number(0);
  return Value::number(call.read(1).kind == Kind::kString && call.text(0) == call.text(1));
}

Value concat(Call& call) {
  const MethodId decoder = call.decoder_of(0) ? call.decoder_of(0) : call.decoder_of(1);
  return call.string(std::u16string(call.text(0)).append(call.text(1)), decoder);
}

Value is_empty(Call& call) {
  return Value::number(call.value(0).is_null() || call.peek_text(0).empty());
}

Value charset(Call& call) {
  const Charset found = call.charset(0);
  Object& object = call.make(Kind::kConstant, "Charset");
  object.number = static_cast<int>(found);
  return Value::of(&object);
}

Value url_decode(Call& call) {
  const std::u16string text = call.need(decode_url(call.text(0), call.charset(1)));
  return call.string(text, text == call.peek_text(0) ? call.decoder_of(0) : call.author());
}

constexpr std::string_view kTexts = "String|StringBuilder|StringBuffer|CharSequence";

constexpr auto kModels = std::to_array<Model>({
    {"String", "<init>", "[B|[B,String|[B,Charset|[B,I,I|[B,I,I,String|[B,I,I,Charset", from_bytes,
     kReceiver, true},
    {"String", "<init>", "[B,I|[B,I,I,I", from_low_bytes, kReceiver, true},
    {"String", "<init>", "[C|[C,I,I", from_chars, kReceiver, true},
    {"String", "<init>", "[I,I,I", from_code_points, kReceiver, true},
    {"String", "<init>", "String|StringBuilder|StringBuffer",
     [](Call& call) { return construct(call, call.text(1), call.decoder_of(1)); }, kReceiver},
    {"String", "<init>", "", [](Call& call) { return construct(call, u"", {}); }, kReceiver},
    {"String", "valueOf|copyValueOf", "[C|[C,I,I", value_of, 0, true},
    {"String", "valueOf", "C", value_of, 0, true},
    {"Character", "toString", "C", value_of, 0, true},
    {"String", "valueOf", "I|J|Z|Object", value_of},
    {"String", "intern|toString", "", [](Call& call) { return call.value(0); }},
    {"String", "toCharArray", "", to_char_array},
    {"String", "getBytes", "|String|Charset",
     [](Call& call) {
       return contents(call, "[B", call.need(encode_text(call.text(0), call.charset(1))));
     }},
    {kTexts, "getChars", "I,I,[C,I", get_chars, 1 << 3},
    {kTexts, "length", "", [](Call& call) { return Value::number(std::ssize(call.peek_text(0))); }},
    {kTexts, "charAt|codePointAt", "I", char_at},
    {kTexts, "substring|subSequence", "I|I,I", substring},
    {kTexts, "indexOf|lastIndexOf|contains", "I|I,I|String|String,I|CharSequence", index_of},
    {"String", "replace|replaceAll", "C,C|CharSequence,CharSequence|String,String", replace, 0,
     true},
    {"String", "split", "String", split},
    {"String", "toUpperCase|toLowerCase", "|Locale", change_case},
    {"String", "trim", "", trim},
    {"String", "hashCode", "", hash_code},
    {"String", "equals", "Object", equals},
    {"String", "concat", "String", concat},
    {"String", "startsWith", "String",
     [](Call& call) { return Value::number(call.peek_text(0).starts_with(call.text(1))); }},
    {"String", "endsWith", "String",
     [](Call& call) { return Value::number(call.peek_text(0).ends_with(call.text(1))); }},
    {"String|TextUtils", "isEmpty", "|CharSequence", is_empty},
    {"Charset", "forName|defaultCharset", "|String", charset},
    {"URLDecoder", "decode", "String|String,String|String,Charset", url_decode, 0, true},
});

}  // namespace

std::span<const Model> string_models() { return kModels; }

}  // namespace tripod::flow::interpreter
