// StringBuilder, StringBuffer and ByteArrayOutputStream.
#include <algorithm>

#include "flow/interpreter/call.h"

namespace tripod::flow::interpreter {
namespace {

using Text = std::u16string_view;

// Compilers append single characters as literals, but nobody spells a word that way.
constexpr std::int64_t kSpelledLetters = 3;

Value insert(Call& call, std::int64_t at, std::size_t slot) {
  const char type = call.name() == "appendCodePoint" ? 'C' : call.parameter_type(slot - 1);
  if (type == 'C') call.require(call.number(slot) >> 16 == 0);
  const std::u16string whole = call.printed(slot, type);
  const Text text = call.ranged(Text(whole), slot);
  call.spend(call.slice(call.peek_text(0), at, std::ssize(call.peek_text(0)) - at).size() / 8);
  // Twice its size, as a string's capacity doubles.
  Object& builder = call.write(0, 4 * text.size());
  if (!call.ok()) return {};
  builder.text.insert(at, text);
  builder.number = type == 'C' && digit_value(text[0], 36) >= 0 ? builder.number + 1 : 0;
  if (builder.number >= kSpelledLetters) builder.decoder = call.author();
  if (!builder.decoder && type != 'I' && type != 'J' && type != 'Z') {
    builder.decoder = call.decoder_of(slot);
  }
  return call.value(0);
}

Value append(Call& call) { return insert(call, std::ssize(call.peek_text(0)), 1); }

Value construct(Call& call) {
  call.write(0);
  return call.parameter_type(0) == 'L' ? append(call) : Call::done();
}

Value reverse(Call& call) {
  const Text text = call.text(0);
  call.require(std::ranges::none_of(text, [](char16_t unit) { return unit >> 11 == 0x1b; }));
  Object& builder = call.write(0);
  std::ranges::reverse(builder.text);
  builder.decoder = call.author();
  return call.value(0);
}

Value set_char(Call& call) {
  const std::int64_t at = call.number(1);
  const auto unit = static_cast<char16_t>(call.number(2));
  call.slice(call.peek_text(0), at, 1);
  Object& builder = call.write(0);
  if (call.ok() && std::exchange(builder.text[at], unit) != unit) builder.decoder = call.author();
  return Call::done();
}

Value erase(Call& call) {
  const Text text = call.text(0);
  const std::int64_t start = call.number(1);
  std::int64_t end = call.name() == "setLength" ? std::ssize(text) : start + 1;
  if (call.count() > 2) end = std::min<std::int64_t>(call.number(2), std::ssize(text));
  call.slice(text, start, end - start);
  Object& builder = call.write(0);
  if (call.ok()) builder.text.erase(start, end - start);
  if (builder.text.empty()) builder.decoder = {};
  return call.value(0);
}

Value write_bytes(Call& call) {
  const std::string bytes = call.parameter_type(0) == 'I'
                                ? std::string(1, static_cast<char>(call.number(1)))
                                : std::string(call.ranged(call.bytes(1), 1));
  call.write(0, 2 * bytes.size()).bytes += bytes;
  return Call::done();
}

Value stream_text(Call& call) {
  const auto text = decode_text(call.read(0).bytes, call.charset(1));
  call.spend(call.read(0).bytes.size() / 4);
  return call.string(call.need(text), call.author());
}

constexpr std::string_view kBuilders = "StringBuilder|StringBuffer";
constexpr std::string_view kStream = "ByteArrayOutputStream";

constexpr auto kModels = std::to_array<Model>({
    {kBuilders, "<init>", "|I|String|CharSequence", construct, kReceiver},
    {kBuilders, "append", "String|CharSequence|Object|StringBuffer|I|J|Z", append, kReceiver},
    {kBuilders, "append", "C|[C|[C,I,I", append, kReceiver, true},
    {kBuilders, "appendCodePoint", "I", append, kReceiver, true},
    {kBuilders, "insert", "I,String|I,C|I,[C",
     [](Call& call) { return insert(call, call.number(1), 2); }, kReceiver, true},
    {kBuilders, "reverse", "", reverse, kReceiver, true},
    {kBuilders, "setCharAt", "I,C", set_char, kReceiver, true},
    {kBuilders, "delete|deleteCharAt|setLength", "I|I,I", erase, kReceiver},
    {"StringBuilder|StringBuffer|CharSequence", "toString", "",
     [](Call& call) { return call.string(call.peek_text(0), call.decoder_of(0)); }},
    {kStream, "<init>|close|flush", "|I", [](Call&) { return Call::done(); }},
    {kStream, "write", "I|[B|[B,I,I", write_bytes, kReceiver},
    {kStream, "size", "", [](Call& call) { return Value::number(std::ssize(call.read(0).bytes)); }},
    {kStream, "toByteArray", "", [](Call& call) { return call.byte_array(call.read(0).bytes); }},
    {kStream, "toString", "|String|Charset", stream_text, 0, true},
});

}  // namespace

std::span<const Model> builder_models() { return kModels; }

}  // namespace tripod::flow::interpreter
