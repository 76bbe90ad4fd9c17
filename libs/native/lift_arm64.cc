#include <algorithm>
#include <array>
#include <utility>

#include "native/lift.h"

namespace tripod::native {
namespace {

using Control = Instruction::Control;
using Op = Step::Op;

constexpr Register kSp = 31;

Operand convert(arm64_reg name) {
  if (name >= ARM64_REG_X0 && name <= ARM64_REG_X28) return Operand::sized(name - ARM64_REG_X0, 8);
  if (name >= ARM64_REG_W0 && name <= ARM64_REG_W30) return Operand::sized(name - ARM64_REG_W0, 4);
  if (name == ARM64_REG_X29 || name == ARM64_REG_X30)
    return Operand::sized(name == ARM64_REG_X29 ? 29 : 30, 8);
  if (name == ARM64_REG_SP || name == ARM64_REG_WSP) return Operand::sized(kSp, 8);
  if (name == ARM64_REG_XZR || name == ARM64_REG_WZR)
    return {.is_known = true, .size = static_cast<std::uint8_t>(name == ARM64_REG_XZR ? 8 : 4)};
  for (const auto& [first, size] : {std::pair(ARM64_REG_B0, 1),
                                    {ARM64_REG_H0, 2},
                                    {ARM64_REG_S0, 4},
                                    {ARM64_REG_D0, 8},
                                    {ARM64_REG_Q0, 16},
                                    {ARM64_REG_V0, 16}}) {
    if (name >= first && name < first + 32)
      return Operand::sized(kFirstVector + name - first, size);
  }
  return {};
}

Operand convert(const cs_arm64_op& given) {
  const bool is_changed = given.shift.type != ARM64_SFT_INVALID || given.ext != ARM64_EXT_INVALID;
  if (given.type == ARM64_OP_IMM)
    return Operand::constant(static_cast<std::uint64_t>(given.imm) << (given.shift.value & 63));
  if (given.type == ARM64_OP_MEM) {
    return {convert(given.mem.base).base,
            convert(given.mem.index).base,
            true,
            true,
            is_changed,
            8,
            static_cast<std::uint64_t>(given.mem.disp)};
  }
  if (given.type != ARM64_OP_REG) return {};
  if (!is_changed) return convert(given.reg);
  return {.index = convert(given.reg).base, .is_known = true, .is_scaled = true};
}

bool lift_control(const cs_insn& decoded, std::span<const Operand> operands, Instruction& out) {
  const arm64_cc condition = decoded.detail->arm64.cc;
  switch (decoded.id) {
    case ARM64_INS_CBZ:
    case ARM64_INS_CBNZ:
    case ARM64_INS_TBZ:
    case ARM64_INS_TBNZ:
      out.is_conditional = true;
      [[fallthrough]];
    case ARM64_INS_B:
    case ARM64_INS_BR:
      out.is_conditional |= condition != ARM64_CC_INVALID && condition != ARM64_CC_AL;
      out.control = Control::kJump;
      break;
    case ARM64_INS_BL:
    case ARM64_INS_BLR:
      out.control = Control::kCall;
      break;
    case ARM64_INS_RET:
      out.control = Control::kReturn;
      break;
    case ARM64_INS_SVC:
      out.control = Control::kSystemCall;
      break;
    case ARM64_INS_BRK:
      out.control = Control::kStop;
      break;
    default:
      return false;
  }
  if (!operands.empty()) out.target = operands.back();
  return true;
}

void lift_memory(const cs_insn& decoded, std::span<const Operand> operands, Instruction& out) {
  const std::string_view name = decoded.mnemonic;
  const auto place = std::ranges::find(operands, true, &Operand::is_memory);
  if (place == operands.end())
    return out.move(operands[0], operands.back().memory(operands[0].size));
  const bool is_load = name.starts_with("ld");
  std::span<const Operand> values(operands.begin(), place);
  if (!is_load && name.find('x') != name.npos && !values.empty()) values = values.subspan(1);
  std::uint64_t further = 0;
  for (const Operand& value : values) {
    const std::size_t size = name.ends_with('b')    ? 1
                             : name.ends_with('h')  ? 2
                             : name.ends_with("sw") ? 4
                                                    : value.size;
    const Operand cell = place->memory(size, std::exchange(further, further + size));
    is_load ? out.move(value, cell) : out.move(cell, value);
  }
  // The register that holds the address must be loaded last.
  if (is_load && values.size() == 2 && values[0].base == place->base)
    std::ranges::reverse(out.steps);
  const bool is_after = place + 1 != operands.end();
  if (is_after || std::string_view(decoded.op_str).ends_with('!')) {
    const Operand base = Operand::of(place->base);
    out.add(Op::kAdd, base, base, is_after ? place[1] : Operand::constant(place->number));
  }
}

}  // namespace

void lift_arm64(const cs_insn& decoded, Instruction& out) {
  const cs_arm64& detail = decoded.detail->arm64;
  std::array<Operand, 8> all;
  for (std::size_t i = 0; i < detail.op_count; ++i) all[i] = convert(detail.operands[i]);
  const std::span<const Operand> operands(all.data(), detail.op_count);
  if (lift_control(decoded, operands, out) || operands.empty()) return;
  const std::string_view name = decoded.mnemonic;
  if (name.starts_with("ld") || name.starts_with("st")) return lift_memory(decoded, operands, out);
  if (name.find("cmp") != name.npos || name.ends_with("cmn") || name == "tst") return;
  const Operand& to = all[0];
  if (name == "mov" || name == "movz" || name == "fmov" || name.starts_with("adr") ||
      name == "sxtw" || (name == "orr" && all[1].base == kNoRegister)) {
    out.move(to, operands.back());
  } else if (name == "movn") {
    out.move(to, Operand::constant(~all[1].number));
  } else if (name == "movk") {
    Operand half = Operand::constant(detail.operands[1].imm);
    half.size = detail.operands[1].shift.value;
    out.add(Op::kInsert, to, to, half);
  } else if (name == "add" || name == "adds") {
    out.add(Op::kAdd, to, all[1], all[2]);
  } else if (name == "sub" || name == "subs") {
    out.add(Op::kSubtract, to, all[1], all[2]);
  } else if (name == "and" && to.base == kSp) {
    out.add(Op::kAlign, to, all[1]);
  } else {
    out.add(name == "csel" ? Op::kEither : Op::kMix, to, all[1],
            name.starts_with("bf") ? to : all[2]);
  }
}

}  // namespace tripod::native
