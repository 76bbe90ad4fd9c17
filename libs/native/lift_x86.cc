#include <algorithm>
#include <array>

#include "native/lift.h"

namespace tripod::native {
namespace {

using Control = Instruction::Control;
using Op = Step::Op;

constexpr Register kSp = 4;
constexpr Register kBp = 5;
constexpr Register kSi = 6;
constexpr Register kDi = 7;

constexpr auto kNumbers = [] {
  std::array<Register, X86_REG_ENDING> numbers{};
  numbers.fill(kNoRegister);
  constexpr std::array<std::array<x86_reg, 5>, 8> kOld = {{
      {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
      {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
      {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
      {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
      {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL, X86_REG_SPL},
      {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL, X86_REG_BPL},
      {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL, X86_REG_SIL},
      {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL, X86_REG_DIL},
  }};
  for (Register i = 0; i < 8; ++i) {
    for (const x86_reg name : kOld[i]) numbers[name] = i;
    for (const int first : {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B})
      numbers[first + i] = 8 + i;
  }
  for (Register i = 0; i < 32; ++i) {
    for (const int first : {X86_REG_XMM0, X86_REG_YMM0, X86_REG_ZMM0})
      numbers[first + i] = kFirstVector + i;
  }
  return numbers;
}();

Operand convert(const cs_insn& decoded, const cs_x86_op& given) {
  if (given.type == X86_OP_IMM) return Operand::constant(given.imm);
  if (given.type == X86_OP_REG) {
    Operand operand = Operand::of(kNumbers[given.reg]);
    operand.size = given.size;
    return operand;
  }
  const x86_op_mem& place = given.mem;
  if (place.segment == X86_REG_FS || place.segment == X86_REG_GS)
    return Operand().memory(given.size);
  const Address next = place.base == X86_REG_RIP ? decoded.address + decoded.size : 0;
  return {kNumbers[place.base], kNumbers[place.index], true, true, place.scale > 1,
          given.size,           next + place.disp};
}

bool is_in(const cs_insn& decoded, std::uint8_t group) {
  return std::ranges::count(std::span(decoded.detail->groups, decoded.detail->groups_count),
                            group) > 0;
}

void push(Instruction& out, Operand value, std::uint8_t word) {
  out.move(Operand::of(kSp, -word).memory(word), value);
  out.move(Operand::of(kSp), Operand::of(kSp, -word));
}

void pop(Instruction& out, Operand into, std::uint8_t word) {
  out.move(into, Operand::of(kSp).memory(word));
  out.move(Operand::of(kSp), Operand::of(kSp, word));
}

bool lift_control(const cs_insn& decoded, const Operand& first, std::uint8_t word,
                  Instruction& out) {
  const unsigned id = decoded.id;
  if (id == X86_INS_CALL || is_in(decoded, X86_GRP_JUMP)) {
    out.target = first;
    out.control = id == X86_INS_CALL ? Control::kCall : Control::kJump;
    out.is_conditional = id != X86_INS_CALL && id != X86_INS_JMP;
    // Position-independent code calls the next instruction to learn its own address.
    if (id == X86_INS_CALL && out.fixed_target() == out.address + out.size) {
      out.control = Control::kNext;
      push(out, first, word);
    }
  } else if (id == X86_INS_RET) {
    out.control = Control::kReturn;
  } else if (id == X86_INS_SYSCALL || (id == X86_INS_INT && first.number == 0x80)) {
    out.control = Control::kSystemCall;
  } else if (id == X86_INS_HLT || id == X86_INS_UD2 || id == X86_INS_INT3) {
    out.control = Control::kStop;
  } else {
    return false;
  }
  return true;
}

}  // namespace

void lift_x86(const cs_insn& decoded, std::uint8_t word, Instruction& out) {
  const cs_x86& detail = decoded.detail->x86;
  std::array<Operand, 3> operands;
  for (std::size_t i = 0; i < std::min<std::size_t>(detail.op_count, operands.size()); ++i)
    operands[i] = convert(decoded, detail.operands[i]);
  auto& [first, second, third] = operands;
  if (lift_control(decoded, first, word, out)) return;
  const std::string_view name = decoded.mnemonic;
  const bool on_itself = !first.is_memory && !second.is_memory && first.base == second.base;
  switch (decoded.id) {
    case X86_INS_PUSH:
      return push(out, first, word);
    case X86_INS_POP:
      return pop(out, first, word);
    case X86_INS_LEAVE:
      out.move(Operand::of(kSp), Operand::of(kBp));
      return pop(out, Operand::of(kBp), word);
    case X86_INS_LEA:
      second.is_memory = false;
      return out.move(first, second);
    case X86_INS_ADD:
      return out.add(Op::kAdd, first, first, second);
    case X86_INS_INC:
    case X86_INS_DEC:
      return out.add(Op::kAdd, first, first, Operand::constant(decoded.id == X86_INS_INC ? 1 : -1));
    case X86_INS_SUB:
      return out.add(Op::kSubtract, first, first, second);
    case X86_INS_AND:
      if (second.base != kNoRegister || second.is_memory || (second.number & 0xf00) != 0xf00) break;
      return out.add(Op::kAlign, first, first);
    case X86_INS_XOR:
    case X86_INS_XORPS:
    case X86_INS_PXOR:
      if (!on_itself) break;
      return out.move(first, Operand::constant(0));
    case X86_INS_XCHG:
      if (on_itself) return;
      out.add(Op::kEither, first, first, second);
      return out.move(second, first);
    case X86_INS_CMP:
    case X86_INS_TEST:
    case X86_INS_BT:
    case X86_INS_NOP:
    case X86_INS_MUL:
    case X86_INS_DIV:
    case X86_INS_IDIV:
      return;
    default:
      break;
  }
  if (name.starts_with("rep movs")) {
    out.add(Op::kMix, Operand{kDi, 1, true, true, true}, Operand{kSi, 1, true, true, true});
  } else if (name.starts_with("mov") || name.starts_with("vmov")) {
    out.move(first, detail.op_count == 3 ? third : second);
  } else if (name.starts_with("cmov")) {
    out.add(Op::kEither, first, first, second);
  } else if (name.starts_with("set")) {
    out.move(first, {});
  } else if (detail.op_count > 0 && (detail.operands[0].access & CS_AC_WRITE) != 0) {
    out.add(Op::kMix, first, detail.op_count == 3 && third.base != kNoRegister ? third : first,
            second);
  }
}

}  // namespace tripod::native
