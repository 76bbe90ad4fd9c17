#include "dex/instruction.h"

namespace tripod::dex {
namespace {

constexpr std::uint16_t kPackedSwitch = 0x0100;
constexpr std::uint16_t kSparseSwitch = 0x0200;
constexpr std::uint16_t kArrayData = 0x0300;
constexpr std::uint8_t kPackedSwitchOpcode = 0x2b;

ByteReader reader_at(Bytes code, std::uint32_t offset) {
  return ByteReader(code, std::uint64_t{offset} * 2);
}

void read_arguments(ByteReader& reader, std::uint8_t high, Instruction& out) {
  out.index = reader.u16();
  out.is_range = out.info().format == Format::k3rc || out.info().format == Format::k4rcc;
  out.argument_count = out.is_range ? high : high >> 4;
  const std::uint16_t registers = reader.u16();
  if (out.is_range) out.c = registers;
  for (int i = 0; i < 4; ++i) out.listed[i] = registers >> (4 * i) & 0xf;
  out.listed[4] = high & 0xf;
  if (out.op == Op::kInvokePolymorphic) out.literal = reader.u16();
}

// `high` is the byte beside the opcode.
void read_operands(ByteReader& reader, std::uint8_t high, Instruction& out) {
  const auto s8 = [](std::uint8_t byte) { return (byte ^ 0x80) - 0x80; };
  const auto s16 = [&] { return static_cast<std::int16_t>(reader.u16()); };
  const auto s32 = [&] { return static_cast<std::int32_t>(reader.u32()); };
  const Format format = out.info().format;
  using enum Format;
  const bool nibbles = format == k12x || format == k11n || (format >= k22t && format <= k22c);
  if (out.info().types[0] != 0) out.a = nibbles ? high & 0xf : high;
  if (nibbles) out.b = high >> 4;
  switch (format) {
    case k10x:
    case k11x:
      break;
    case k12x:
      if (out.op == Op::kBinary) out.c = std::exchange(out.b, out.a);
      break;
    case k11n:
      out.literal = s8(high) >> 4;
      break;
    case k10t:
      out.target = out.offset + s8(high);
      break;
    case k20t:
    case k21t:
    case k22t:
      out.target = out.offset + s16();
      break;
    case k30t:
    case k31t:
      out.target = out.offset + s32();
      break;
    case k32x:
      out.a = reader.u16();
      [[fallthrough]];
    case k22x:
      out.b = reader.u16();
      break;
    case k21s:
    case k22s:
      out.literal = s16();
      break;
    case k21h:
      out.literal = std::int64_t{s16()} << (is_wide(out.info().types[0]) ? 48 : 16);
      break;
    case k21c:
    case k22c:
      out.index = reader.u16();
      break;
    case k23x:
      out.b = reader.u8();
      out.c = reader.u8();
      break;
    case k22b:
      out.b = reader.u8();
      out.literal = s8(reader.u8());
      break;
    case k31i:
      out.literal = s32();
      break;
    case k31c:
      out.index = reader.u32();
      break;
    case k51l:
      out.literal = static_cast<std::int64_t>(reader.u64());
      break;
    case k35c:
    case k3rc:
    case k45cc:
    case k4rcc:
      read_arguments(reader, high, out);
  }
}

}  // namespace

bool Instruction::writes_a() const {
  using enum Op;
  return (op >= kMove && op <= kMoveException) || (op >= kConst && op <= kConstHandle) ||
         (op >= kInstanceOf && op <= kNewArray) || op == kCompare || op == kArrayGet ||
         op == kFieldGet || op == kStaticGet || op >= kUnary;
}

bool Instruction::continues() const {
  return op != Op::kReturnVoid && op != Op::kReturn && op != Op::kThrow && op != Op::kGoto;
}

bool Instruction::can_throw() const {
  using enum Op;
  if (op == kBinary || op == kBinaryLiteral) {
    const char type = info().types[0];
    return (type == 'I' || type == 'J') && (symbol(opcode) == "/" || symbol(opcode) == "%");
  }
  return (op >= kConstString && op <= kThrow) || (op >= kArrayGet && op <= kInvokeCustom);
}

std::uint32_t payload_width(Bytes code, std::uint32_t offset) {
  ByteReader reader = reader_at(code, offset);
  const std::uint16_t kind = reader.u16();
  if (kind == kPackedSwitch) reader.array(reader.u16() + 1, 4);
  if (kind == kSparseSwitch) reader.array(reader.u16(), 8);
  if (kind == kArrayData) {
    const std::uint64_t element_size = reader.u16();
    reader.array((element_size * reader.u32() + 1) / 2, 2);
  }
  return reader.ok() ? static_cast<std::uint32_t>(reader.offset() / 2) - offset : 0;
}

Result<Instruction> decode(Bytes code, std::uint32_t offset) {
  ByteReader reader = reader_at(code, offset);
  Instruction out{.offset = offset, .opcode = reader.u8()};
  out.op = out.info().op;
  if (out.op == Op::kUnused) return fail("unknown opcode {:#04x} at {:04x}", out.opcode, offset);
  out.width = out.op == Op::kNop ? payload_width(code, offset) : out.info().width;
  read_operands(reader, reader.u8(), out);
  if (!reader.ok() || out.width == 0) return fail("the instruction at {:04x} is cut short", offset);
  if (!out.is_range && out.argument_count > out.listed.size()) {
    return fail("the call at {:04x} lists more than five registers", offset);
  }
  return out;
}

Result<std::vector<SwitchCase>> switch_cases(Bytes code, const Instruction& instruction) {
  ByteReader reader = reader_at(code, instruction.target);
  const bool packed = instruction.opcode == kPackedSwitchOpcode;
  const bool right_kind = reader.u16() == (packed ? kPackedSwitch : kSparseSwitch);
  const std::uint32_t count = reader.u16();
  const std::uint32_t first = packed ? reader.u32() : 0;
  ByteReader keys(reader.array(packed ? 0 : count, 4));
  ByteReader targets(reader.array(count, 4));
  if (!right_kind || !reader.ok())
    return fail("the switch at {:04x} has no table", instruction.offset);
  std::vector<SwitchCase> cases(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    cases[i] = {static_cast<std::int32_t>(packed ? first + i : keys.u32()),
                instruction.offset + targets.u32()};
  }
  return cases;
}

Result<ArrayData> array_data(Bytes code, const Instruction& instruction) {
  ByteReader reader = reader_at(code, instruction.target);
  const bool right_kind = reader.u16() == kArrayData;
  const std::uint16_t size = reader.u16();
  if (right_kind && std::has_single_bit(size) && size <= 8) {
    const Bytes elements = reader.array(reader.u32(), size);
    if (reader.ok()) return ArrayData{size, elements};
  }
  return fail("the array at {:04x} has no data", instruction.offset);
}

}  // namespace tripod::dex
