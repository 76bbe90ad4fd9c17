// Copying and filling arrays, and Base64.
#include "flow/interpreter/call.h"

namespace tripod::flow::interpreter {
namespace {

constexpr std::int64_t kUrlSafeFlag = 8;  // Of android.util.Base64.

bool holds(const Object& array, std::int64_t start, std::int64_t length) {
  return start >= 0 && length >= 0 && start + length <= static_cast<std::int64_t>(array.length());
}

void copy(const Object& from, std::int64_t start, Object& to, std::int64_t at, std::int64_t count) {
  const bool backwards = at > start;
  for (std::int64_t step = 0; step < count; ++step) {
    const std::int64_t i = backwards ? count - 1 - step : step;
    to.set_element(at + i, from.element(start + i));
  }
}

Value array_copy(Call& call) {
  const Object& from = call.array(0);
  const std::int64_t count = call.number(4);
  const bool alike =
      from.type == call.array(2).type || (from.holds_objects() && call.array(2).holds_objects());
  call.require(alike && holds(from, call.number(1), count) &&
               holds(call.array(2), call.number(3), count));
  if (!call.ok() || !call.spend(count)) return {};
  Object& to = call.write(2);
  if (call.ok()) copy(from, call.number(1), to, call.number(3), count);
  return Call::done();
}

// clone, copyOf and copyOfRange.
Value copy_of(Call& call) {
  const Object& from = call.array(0);
  const auto length = static_cast<std::int64_t>(from.length());
  const std::int64_t start = call.count() > 2 ? call.number(1) : 0;
  const std::int64_t end = call.count() > 1 ? call.number(call.count() - 1) : length;
  if (!call.require(start >= 0 && start <= length && start <= end)) return {};
  Object* to = call.heap().make_array(from.type, end - start);
  const std::int64_t count = std::min(end, length) - start;
  if (to == nullptr || !call.spend(count)) return {};
  copy(from, start, *to, 0, count);
  to->verbatim = from.verbatim;
  to->decoder = from.decoder;
  return Value::of(to);
}

Value fill(Call& call) {
  const std::size_t length = call.array(0).length();
  const Value value = Value::number(call.number(1));
  Object& array = call.write(0);
  if (!call.spend(length)) return {};
  for (std::size_t i = 0; i < length; ++i) array.set_element(i, value);
  return Call::done();
}

Value decode(Call& call, std::size_t slot, Base64Dialect dialect) {
  const bool is_text = call.read(slot).kind == Object::Kind::kString;
  const std::string text = is_text ? call.need(encode_text(call.text(slot), Charset::kUtf8))
                                   : std::string(call.ranged(call.bytes(slot), slot));
  return call.byte_array(call.need(decode_base64(text, dialect)));
}

Value android_decode(Call& call) {
  const bool url_safe = (call.number(call.count() - 1) & kUrlSafeFlag) != 0;
  return decode(call, 0, {.url_safe = url_safe, .lenient = true});
}

Value get_decoder(Call& call) {
  Object& decoder = call.make(Object::Kind::kConstant, "Base64$Decoder");
  decoder.bytes = call.name();
  return Value::of(&decoder);
}

Value java_decode(Call& call) {
  const std::string_view getter = call.read(0).bytes;
  return decode(call, 1,
                {.url_safe = getter == "getUrlDecoder", .lenient = getter == "getMimeDecoder"});
}

constexpr auto kModels = std::to_array<Model>({
    {"System", "arraycopy", "Object,I,Object,I,I", array_copy, 1 << 2},
    {"Array", "clone", "", copy_of},
    {"Arrays", "copyOf|copyOfRange", "[B,I|[C,I|[I,I|[B,I,I|[C,I,I|[I,I,I", copy_of},
    {"Arrays", "fill", "[B,B|[C,C|[I,I", fill, 1},
    {"Base64", "decode", "String,I|[B,I|[B,I,I,I", android_decode},
    {"Base64", "getDecoder|getUrlDecoder|getMimeDecoder", "", get_decoder},
    {"Base64$Decoder", "decode", "String|[B", java_decode},
});

}  // namespace

std::span<const Model> array_models() { return kModels; }

}  // namespace tripod::flow::interpreter
