#include "flow/interpreter/arithmetic.h"

#include <bit>
#include <cmath>
#include <limits>

namespace tripod::flow::interpreter {
namespace {

double to_real(std::int64_t bits, char type) {
  if (type == 'D') return std::bit_cast<double>(bits);
  return std::bit_cast<float>(static_cast<std::int32_t>(bits));
}

// A double has over twice a float's digits, so rounding through it is exact for + - * / %.
std::int64_t from_real(double real, char type) {
  if (type == 'D') return std::bit_cast<std::int64_t>(real);
  return std::bit_cast<std::int32_t>(static_cast<float>(real));
}

bool is_real(char type) { return type == 'F' || type == 'D'; }

std::int64_t narrow(std::uint64_t bits, char type) {
  if (type == 'J') return static_cast<std::int64_t>(bits);
  if (type == 'C') return static_cast<std::uint16_t>(bits);
  const int spare = type == 'B' ? 56 : type == 'S' ? 48 : 32;
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

template <class Integer>
Integer saturate(double real) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(real)) return 0;
  if (real <= static_cast<double>(Limits::min())) return Limits::min();
  return real >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<Integer>(real);
}

std::int64_t unary(std::string_view symbol, char to, char from, std::int64_t bits) {
  if (is_real(from)) {
    const double real = symbol.empty() ? to_real(bits, from) : -to_real(bits, from);
    if (is_real(to)) return from_real(real, to);
    return to == 'J' ? saturate<std::int64_t>(real) : saturate<std::int32_t>(real);
  }
  const std::int64_t number = narrow(bits, from);
  if (to == 'F') return std::bit_cast<std::int32_t>(static_cast<float>(number));
  if (to == 'D') return from_real(static_cast<double>(number), to);
  const auto raw = static_cast<std::uint64_t>(number);
  return narrow(symbol.empty() ? raw : symbol[0] == '-' ? -raw : ~raw, to);
}

double real_binary(char symbol, double left, double right) {
  if (symbol == '+') return left + right;
  if (symbol == '-') return left - right;
  if (symbol == '*') return left * right;
  return symbol == '/' ? left / right : std::fmod(left, right);
}

std::optional<std::uint64_t> binary(std::string_view symbol, char type, std::int64_t left,
                                    std::int64_t right) {
  const auto b = static_cast<std::uint64_t>(left);
  const auto c = static_cast<std::uint64_t>(right);
  const std::uint64_t shift = c & (type == 'J' ? 63 : 31);
  switch (symbol[0]) {
    case '+':
      return b + c;
    case '-':
      return b - c;
    case 'r':
      return c - b;
    case '*':
      return b * c;
    case '&':
      return b & c;
    case '|':
      return b | c;
    case '^':
      return b ^ c;
    case '<':
      return b << shift;
    case '>':
      if (symbol.size() == 2) return left >> shift;
      return (type == 'J' ? b : b & UINT32_MAX) >> shift;
    default:
      if (right == 0) return std::nullopt;
      if (right == -1) return symbol[0] == '/' ? -b : 0;
      return symbol[0] == '/' ? left / right : left % right;
  }
}

template <class Number>
int compare(Number left, Number right) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

}  // namespace

std::optional<std::int64_t> calculate(const dex::Instruction& instruction, std::int64_t b,
                                      std::int64_t c) {
  const std::string_view symbol = dex::symbol(instruction.opcode);
  const char type = instruction.info().types[1];
  if (instruction.op == dex::Op::kUnary) return unary(symbol, instruction.info().types[0], type, b);
  if (instruction.op == dex::Op::kCompare) {
    if (type == 'J') return compare(b, c);
    if (std::isunordered(to_real(b, type), to_real(c, type))) return symbol == "cmpl" ? -1 : 1;
    return compare(to_real(b, type), to_real(c, type));
  }
  if (is_real(type)) {
    return from_real(real_binary(symbol[0], to_real(b, type), to_real(c, type)), type);
  }
  if (instruction.op == dex::Op::kBinaryLiteral) c = instruction.literal;
  const auto result = binary(symbol, type, narrow(b, type), narrow(c, type));
  if (!result) return std::nullopt;
  return narrow(*result, type);
}

bool jumps(const dex::Instruction& instruction, std::int32_t a, std::int32_t b) {
  const std::string_view symbol = dex::symbol(instruction.opcode);
  if (a == b) return symbol[0] != '!' && symbol.size() == 2;
  return symbol[0] == '!' || symbol[0] == (a < b ? '<' : '>');
}

}  // namespace tripod::flow::interpreter
