// Boxed numbers, characters, Math, and Random with a known seed.
#include <bit>
#include <charconv>

#include "flow/interpreter/call.h"

namespace tripod::flow::interpreter {
namespace {

using Kind = Object::Kind;

constexpr std::uint64_t kRandomMultiplier = 0x5deece66d;

std::int64_t narrowed(std::int64_t number, char type) {
  if (type == 'C') return static_cast<char16_t>(number);
  const std::size_t spare = 64 - (8 * element_size(type));
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) << spare) >> spare;
}

std::int64_t parse(Call& call, char type) {
  const int radix = call.count() > 1 ? static_cast<int>(call.number(1)) : 10;
  const std::int64_t number = call.need(parse_number(call.text(0), radix));
  call.require(narrowed(number, type) == number);
  return number;
}

template <char kType>
Value box(Call& call) {
  const std::int64_t number = call.parameter_type(0) == 'L' ? parse(call, kType) : call.number(0);
  Object& boxed = call.make(Kind::kConstant, kType == 'C'   ? "Character"
                                             : kType == 'J' ? "Long"
                                             : kType == 'B' ? "Byte"
                                                            : "Integer");
  boxed.number = number;
  boxed.bytes = {kType};
  return Value::of(&boxed);
}

Value numeral(Call& call) {
  const bool is_hex = call.name() == "toHexString";
  const std::int64_t radix = is_hex ? 16 : call.count() > 1 ? call.number(1) : 10;
  if (radix < 2 || radix > 36) return {};
  const std::int64_t number = call.number(0);
  const std::uint64_t bits = call.parameter_type(0) == 'J' ? number : number & UINT32_MAX;
  std::array<char, 65> digits;
  char* end = is_hex ? std::to_chars(digits.begin(), digits.end(), bits, 16).ptr
                     : std::to_chars(digits.begin(), digits.end(), number, radix).ptr;
  return call.string(widen({digits.data(), end}));
}

Value character(Call& call) {
  const std::int64_t code = call.number(0);
  if (code < 0 || code >= 0x80) return {};
  const bool upper = code >= 'A' && code <= 'Z';
  const bool lower = code >= 'a' && code <= 'z';
  const bool digit = code >= '0' && code <= '9';
  const std::string_view name = call.name();
  if (name == "digit") return Value::number(digit_value(code, static_cast<int>(call.number(1))));
  if (name == "getNumericValue") return Value::number(digit_value(code, 36));
  if (name == "toUpperCase") return Value::number(lower ? code - 32 : code);
  if (name == "toLowerCase") return Value::number(upper ? code + 32 : code);
  if (name == "isUpperCase") return Value::number(upper);
  if (name == "isLowerCase") return Value::number(lower);
  if (name == "isDigit") return Value::number(digit);
  return Value::number(upper || lower || (digit && name == "isLetterOrDigit"));
}

Value math(Call& call) {
  const std::int64_t left = call.number(0);
  if (call.name() == "abs") {
    const auto bits = static_cast<std::uint64_t>(left);
    return Value::number(narrowed(left < 0 ? -bits : bits, call.result_type()));
  }
  const std::int64_t right = call.number(1);
  if (call.name() == "min") return Value::number(std::min(left, right));
  if (call.name() == "max") return Value::number(std::max(left, right));
  if (right <= 0) return {};
  return Value::number((left % right) + (left % right < 0 ? right : 0));
}

Value rotate(Call& call) {
  const int count = static_cast<int>(call.number(1) & 63) * (call.name() == "rotateLeft" ? 1 : -1);
  const auto bits = static_cast<std::uint64_t>(call.number(0));
  if (call.result_type() == 'J') return Value::number(std::rotl(bits, count));
  return Value::number(narrowed(std::rotl(static_cast<std::uint32_t>(bits), count), 'I'));
}

// The generator that java.util.Random's documentation specifies.
std::int32_t next_bits(Object& random, int count) {
  random.number = ((random.number * kRandomMultiplier) + 11) & ((1ULL << 48) - 1);
  return static_cast<std::int32_t>(random.number >> (48 - count));
}

Value seed(Call& call) {
  call.write(0).number = (call.number(1) ^ kRandomMultiplier) & ((1ULL << 48) - 1);
  return Call::done();
}

Value next_int(Call& call) {
  Object& random = call.write(0);
  if (call.count() == 1) return Value::number(next_bits(random, 32));
  const std::int64_t bound = call.number(1);
  while (bound > 0 && call.spend(1)) {
    const std::int64_t bits = next_bits(random, 31);
    if (std::has_single_bit<std::uint64_t>(bound)) return Value::number(bound * bits >> 31);
    if (bits - (bits % bound) + bound - 1 <= INT32_MAX) return Value::number(bits % bound);
  }
  return {};
}

Value next_bytes(Call& call) {
  const std::size_t size = call.bytes(1).size();
  Object& random = call.write(0);
  Object& array = call.write(1);
  std::int32_t bits = 0;
  for (std::size_t i = 0; call.ok() && i < size; ++i) {
    bits = i % 4 == 0 ? next_bits(random, 32) : bits >> 8;
    array.set_element(i, Value::number(bits));
  }
  return Call::done();
}

// Only as a reader of hexadecimal: new BigInteger(text, 16).toByteArray().
Value big_integer(Call& call) {
  const std::u16string_view digits = call.text(1);
  call.require(call.number(2) == 16 && !digits.empty());
  std::string bytes(1 + ((digits.size() + 1) / 2), 0);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const int value = digit_value(digits[digits.size() - 1 - i], 16);
    if (!call.require(value >= 0)) return {};
    bytes[bytes.size() - 1 - (i / 2)] |= static_cast<char>(value << (i % 2 * 4));
  }
  std::size_t zeros = 0;
  while (zeros + 1 < bytes.size() && bytes[zeros] == 0 && (bytes[zeros + 1] & 0x80) == 0) ++zeros;
  call.construct(Kind::kConstant, bytes.size()).bytes = bytes.substr(zeros);
  return Call::done();
}

constexpr auto kModels = std::to_array<Model>({
    {"Integer", "valueOf", "I|String|String,I", box<'I'>},
    {"Long", "valueOf", "J|String|String,I", box<'J'>},
    {"Byte", "valueOf", "B|String|String,I", box<'B'>},
    {"Character", "valueOf", "C", box<'C'>},
    {"Integer|Long|Byte|Character|Number", "intValue|longValue|shortValue|byteValue|charValue", "",
     [](Call& call) { return Value::number(narrowed(call.read(0).number, call.result_type())); }},
    {"Integer|Long|Short|Byte", "parseInt|parseLong|parseShort|parseByte", "String|String,I",
     [](Call& call) { return Value::number(parse(call, call.result_type())); }},
    {"Integer|Long", "toString|toHexString", "I|J|I,I|J,I", numeral},
    {"Integer|Long", "rotateLeft|rotateRight", "I,I|J,I", rotate},
    {"Character",
     "digit|getNumericValue|toUpperCase|toLowerCase|isUpperCase|isLowerCase|isDigit|isLetter|"
     "isLetterOrDigit",
     "C|I|C,I|I,I", character},
    {"Math", "abs|min|max|floorMod", "I|J|I,I|J,J", math},
    {"Random", "<init>|setSeed", "J", seed, kReceiver},
    {"Random", "nextInt", "|I", next_int, kReceiver},
    {"Random", "nextBytes", "[B", next_bytes, kReceiver | 1 << 1},
    {"BigInteger", "<init>", "String,I", big_integer, kReceiver},
    {"BigInteger", "toByteArray", "",
     [](Call& call) { return call.byte_array(call.read(0).bytes); }},
});

}  // namespace

std::span<const Model> number_models() { return kModels; }

}  // namespace tripod::flow::interpreter
